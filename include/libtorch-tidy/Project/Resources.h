//===- Resources.h - Where the standard headers are -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_RESOURCES_H
#define LIBTORCH_TIDY_PROJECT_RESOURCES_H

#include <string>
#include <vector>

namespace torchtidy {

/// The resource directory of the Clang library that this process has loaded,
/// which need not be where it was on the machine that built the program.
std::string clangResourceDir();

/// A folder of the headers that a self-contained build brings along: `clang`,
/// `sysroot` or `torch`. Empty if it is not there.
std::string bundledFolder(const char *Name);

/// The bundled C and C++ headers, if Clang finds none on this machine.
const std::string &fallbackSysroot();
/// The folders in it that Clang searches, in order, with Clang's own among
/// them.
std::vector<std::string> fallbackIncludes();

} // namespace torchtidy

#endif // LIBTORCH_TIDY_PROJECT_RESOURCES_H
