//===- Workers.h - Parsing many files at once -------------------*- C++ -*-===//
//
// Each file is parsed in a process of its own, so that a crash in Clang costs
// only that file and its memory goes back to the system.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PARSE_WORKERS_H
#define LIBTORCH_TIDY_PARSE_WORKERS_H

#include "libtorch-tidy/Parse/Parse.h"

namespace torchtidy::driver {

/// One entry for each command, from the cache where it is current.
std::vector<Entry> parseAll(llvm::ArrayRef<Command> Commands,
                            const ParseOptions &Opts, Cache &Store);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_WORKERS_H
