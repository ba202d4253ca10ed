//===- Relay.h - Between the editor and clangd ------------------*- C++ -*-===//
//
// Passes the messages of both on, and adds what the driver knows to
// diagnostics, code actions, hovers and inlay hints.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_RELAY_H
#define LIBTORCH_TIDY_LIB_EDITOR_RELAY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace torchtidy::editor {

/// Runs clangd on the standard streams. `Folder` is the editor's workspace, and
/// `Reports` a pipe for the settings of each file.
using ClangdMain = llvm::function_ref<int(llvm::StringRef Folder, int Reports)>;

/// Serves the standard streams, with clangd in a child process. Returns that
/// one's exit status.
int relay(ClangdMain Clangd);

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_RELAY_H
