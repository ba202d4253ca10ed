//===- ExtensionBuild.h - The build.ninja of an extension -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_EXTENSIONBUILD_H
#define LIBTORCH_TIDY_LIB_DRIVER_EXTENSIONBUILD_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace torchtidy::driver {

/// A compile database, as JSON, for the `build.ninja` that PyTorch's extension
/// builder left in `Dir`. Nothing if there is none, or another tool wrote it.
std::optional<std::string> extensionCommands(llvm::StringRef Dir);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_EXTENSIONBUILD_H
