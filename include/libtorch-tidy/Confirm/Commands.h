//===- Commands.h - The run and report subcommands --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_CONFIRM_COMMANDS_H
#define LIBTORCH_TIDY_CONFIRM_COMMANDS_H

#include "llvm/ADT/ArrayRef.h"

namespace torchtidy {

/// `libtorch-tidy run`. `Args` follow the subcommand; returns the exit status.
int runCommand(llvm::ArrayRef<const char *> Args);

/// `libtorch-tidy report`.
int reportCommand(llvm::ArrayRef<const char *> Args);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_CONFIRM_COMMANDS_H
