//===- Paths.h - Ways to name a file ----------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_SUPPORT_PATHS_H
#define LIBTORCH_TIDY_SUPPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace torchtidy {

bool isBelow(llvm::StringRef Path, llvm::StringRef Dir);

/// The number of leading components that two paths share.
size_t closeness(llvm::StringRef A, llvm::StringRef B);

/// Absolute and without `.` or `..`. `Base` defaults to the working directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base = {});

/// With its links resolved, or as it is if it does not exist.
std::string realPath(llvm::StringRef Path);

/// Like `realPath`, but one that does not exist loses its `.` and `..`.
std::string canonicalPath(llvm::StringRef Path);

/// With its links resolved as far as it exists.
std::string resolvedPath(llvm::StringRef Path);

/// Relative to the working directory if it is below that.
std::string displayPath(llvm::StringRef Path);

/// Relative to the root of the repository that holds it, else as `displayPath`.
std::string repositoryPath(llvm::StringRef Path);

/// The repository that holds `Folder`, else the working directory. That of the
/// working directory comes first, so that a submodule counts as a part of it.
std::string checkoutRoot(llvm::StringRef Folder);

/// Relative to its `checkoutRoot` if it is below that. CI services want this.
std::string checkoutPath(llvm::StringRef Path);

/// As a URI spells it.
std::string percentEncoded(llvm::StringRef Path);

/// The folder above the running program's own.
std::string installationPrefix();

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_PATHS_H
