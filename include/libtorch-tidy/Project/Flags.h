//===- Flags.h - Reading a compiler's command line --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_FLAGS_H
#define LIBTORCH_TIDY_PROJECT_FLAGS_H

#include "libtorch-tidy/Project/BuildMachine.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

/// Adds the flags of a build's command line, which starts with the compiler or
/// a launcher and is read as that compiler reads it. Only those that change the
/// code's meaning are kept, since the rest may be unknown to Clang.
void addBuildFlags(Command &C, llvm::ArrayRef<std::string> CommandLine,
                   const BuildMachine &Machine);

/// Adds flags that the user gave to this program. Clang gets all of them but
/// those that only concern its output.
void addUserFlags(Command &C, llvm::ArrayRef<std::string> Flags);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_FLAGS_H
