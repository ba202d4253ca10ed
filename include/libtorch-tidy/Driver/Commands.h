//===- Commands.h - The subcommands -----------------------------*- C++ -*-===//
//
// Each takes the arguments after the subcommand's name and returns the exit
// status: 0 clean, 1 findings, 2 the job could not be done in full.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_DRIVER_COMMANDS_H
#define LIBTORCH_TIDY_DRIVER_COMMANDS_H

#include "llvm/ADT/ArrayRef.h"

namespace torchtidy {

/// Takes the arguments of `main`, and runs one of the others.
int runDriver(int Argc, const char **Argv);

int checkCommand(llvm::ArrayRef<const char *> Args);
int explainCommand(llvm::ArrayRef<const char *> Args);
int doctorCommand(llvm::ArrayRef<const char *> Args);
int runCommand(llvm::ArrayRef<const char *> Args);
int reportCommand(llvm::ArrayRef<const char *> Args);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_DRIVER_COMMANDS_H
