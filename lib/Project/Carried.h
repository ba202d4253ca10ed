//===- Carried.h - Others' libraries among a project's files ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_CARRIED_H
#define LIBTORCH_TIDY_LIB_PROJECT_CARRIED_H

#include "libtorch-tidy/Project/Includes.h"

namespace torchtidy::driver {

/// Has each large library with nothing to check read as an installed one, so
/// that it can be precompiled. It may be a folder, such as a copy of Eigen, or
/// one header, such as `json.hpp`.
void markCarriedLibraries(Command &C, const IncludeScanner::Closure &Reached,
                          IncludeScanner &Scanner);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_CARRIED_H
