//===- SetupScript.h - The flags that a setup.py gives ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPSCRIPT_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPSCRIPT_H

#include "Declared.h"
#include "SetupReader.h"
#include <optional>

namespace torchtidy::driver {

class SetupScript {
public:
  SetupScript(const std::string &Path, Checkout &Files);

  /// One for each extension that compiles `File`.
  std::vector<DeclaredFlags> flagsFor(llvm::StringRef File) const;
  /// Those of the extension whose sources are nearest, if there is any.
  std::optional<DeclaredFlags> flagsNear(llvm::StringRef File) const;

private:
  DeclaredFlags flags(const DeclaredExtension &E, llvm::StringRef File) const;

  Checkout &Files;
  std::string Folder;
  /// The optional ones are last.
  std::vector<DeclaredExtension> Extensions;
  llvm::StringMap<std::vector<const DeclaredExtension *>> BySource;
  /// For each folder, the first extension that has a source below it.
  llvm::StringMap<const DeclaredExtension *> ByFolder;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPSCRIPT_H
