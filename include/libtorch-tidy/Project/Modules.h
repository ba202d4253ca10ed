//===- Modules.h - C++20 modules, read as headers ---------------*- C++ -*-===//
//
// Compiling each interface for its importers would parse LibTorch once more for
// every module. Instead the lines about modules are blanked, and the interfaces
// that a file imports are included before it.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PROJECT_MODULES_H
#define LIBTORCH_TIDY_PROJECT_MODULES_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

struct ModuleUnit {
  /// The module or partition that others import from it, as `net:layers`.
  std::string Provides;
  /// By their full names. An implementation unit imports its module.
  std::vector<std::string> Imports;
  /// The headers of `import <vector>;`, with their brackets or quotes.
  std::vector<std::string> Headers;
  /// The text without the syntax of modules, with all else at its offset.
  std::string Plain;
};

/// Nothing if the text has no module declaration or import. It must be followed
/// by a null character.
std::optional<ModuleUnit> readModuleUnit(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_MODULES_H
