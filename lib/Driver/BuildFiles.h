//===- BuildFiles.h - Flags that build files state --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_BUILDFILES_H
#define LIBTORCH_TIDY_LIB_DRIVER_BUILDFILES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

/// The newest standard that the build file nearest to `File` mentions, or 0.
unsigned declaredStandard(llvm::StringRef File);

/// The `-D` flags that the CMake files above `File` give to their whole folder,
/// under no condition and with no variable in them.
std::vector<std::string> declaredMacros(llvm::StringRef File);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_BUILDFILES_H
