//===- Flags.h - Compile flags between clangd and the driver ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_FLAGS_H
#define LIBTORCH_TIDY_LIB_EDITOR_FLAGS_H

#include "clang/Tooling/CompilationDatabase.h"

namespace torchtidy::editor {

/// Where the command names its file.
std::vector<std::string>::iterator findFile(clang::tooling::CompileCommand &C);

/// Gives the command that clangd has for a file in no database the flags that
/// the driver infers. `Folder` is where the user is.
void inferFlags(clang::tooling::CompileCommand &Fallback,
                const std::string &File, llvm::StringRef Folder);

/// The macros and include folders that `After` has and `Before` lacks.
std::vector<std::string>
addedFlags(const clang::tooling::CompileCommand &Before,
           const clang::tooling::CompileCommand &After);

/// The folder of the database that has `Listed`, if it can be told.
std::string databaseOf(const clang::tooling::CompileCommand &Listed);

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_FLAGS_H
