//===- Worker.h - A run of the driver, in its own process ------*- C++ -*-===//
//
// It writes these messages, in this order:
//
//   {"parsing": path, "done": n, "total": n}     for each file that is parsed
//   {"findings": {path: [finding]}, "read": [path]}
//   {"tensors": {path: [tensor]}}
//
// A finding is a diagnostic with its code actions as `fixes`. A tensor has a
// `range`, a `text`, and at a declaration a `shape`.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_WORKER_H
#define LIBTORCH_TIDY_LIB_EDITOR_WORKER_H

#include "Protocol.h"
#include "libtorch-tidy/Driver/OpenFiles.h"

namespace torchtidy::editor {

struct Job {
  std::string Root;
  driver::OpenFiles Files;
  /// Of every open file, and the URI by which the editor knows it.
  std::map<std::string, std::string> Texts, Uris;
  Encoding Counts = Encoding::Utf16;
};

[[noreturn]] void work(const Job &J, int Output);

/// A finding about the job itself, for the top of a file.
llvm::json::Value notChecked(const llvm::Twine &Why);

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_WORKER_H
