//===- ParseProject.h - Parsing all that a project needs --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_PARSEPROJECT_H
#define LIBTORCH_TIDY_LIB_DRIVER_PARSEPROJECT_H

#include "Account/Configurations.h"
#include "libtorch-tidy/Project/Project.h"

namespace torchtidy::driver {

/// Gives `Parse`, which adds to `Parsed`, the project's commands, and then
/// those of the other files that define what these call, each with its
/// variants.
void parseProject(Project &Files, Configurations &Plan,
                  std::vector<Input> &Parsed,
                  llvm::function_ref<void(llvm::ArrayRef<Command>)> Parse);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_PARSEPROJECT_H
