//===- BuildScript.h - What in a build file can affect flags ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_BUILDSCRIPT_H
#define LIBTORCH_TIDY_PROJECT_BUILDSCRIPT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

bool isBuildFile(llvm::StringRef Path);

/// One version of a build file. Only CMake's commands are understood; in any
/// other language all but comments and the names of sources is a setting.
struct BuildScript {
  /// `Other` is the text of the version that this is compared with.
  /// `IsInBoth` says whether both have the build file at a path.
  BuildScript(llvm::StringRef Path, llvm::StringRef Text, llvm::StringRef Other,
              llvm::function_ref<bool(llvm::StringRef)> IsInBoth);

  /// The words that could affect the flags of a target that both versions have.
  std::vector<std::string> Settings;
  /// For each source's name, where it is mentioned.
  llvm::StringMap<std::vector<std::string>> Places;
  /// The names of the files from which others may be generated.
  llvm::StringSet<> Templates;
  /// The names of the files that may be read or run for the sake of settings.
  llvm::StringSet<> Inputs;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_BUILDSCRIPT_H
