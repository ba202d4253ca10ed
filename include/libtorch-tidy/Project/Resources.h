//===- Resources.h - Where Clang's own headers are --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_RESOURCES_H
#define LIBTORCH_TIDY_PROJECT_RESOURCES_H

#include <string>

namespace torchtidy {

/// The resource directory of the Clang library that this process has loaded,
/// which need not be where it was on the machine that built the program.
std::string clangResourceDir();

} // namespace torchtidy

#endif // LIBTORCH_TIDY_PROJECT_RESOURCES_H
