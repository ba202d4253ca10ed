//===- ConfiguredBuild.h - The commands in a build folder -------*- C++ -*-===//
//
// A build folder with no `compile_commands.json` still has every flag, in the
// files that CMake wrote for Ninja or Make, or that PyTorch's extension builder
// wrote for Ninja.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CONFIGUREDBUILD_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CONFIGUREDBUILD_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace torchtidy::driver {

struct ConfiguredBuild {
  /// The file that stands for it.
  std::string Path;
  /// A compile database.
  std::string Json;
};

/// Nothing if `Dir` has none of those files, or they compile nothing.
std::optional<ConfiguredBuild> readConfiguredBuild(llvm::StringRef Dir);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CONFIGUREDBUILD_H
