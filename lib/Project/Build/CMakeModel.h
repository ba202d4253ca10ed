//===- CMakeModel.h - The targets of one configuration ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEMODEL_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEMODEL_H

#include "Checkout.h"
#include "Declared.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace torchtidy::driver {

/// Lists under CMake's own names, such as `INTERFACE_COMPILE_DEFINITIONS`. They
/// still have their generator expressions.
using CMakeProperties = llvm::StringMap<std::string>;

struct CMakeFolder {
  std::string Source, Binary;
  /// Beside CMake's own, `CXX_FLAGS`, `CUDA_FLAGS` and `BUILD_TYPE`, as those
  /// variables were at the folder's end.
  CMakeProperties Properties;
};

struct CMakeTarget {
  const CMakeFolder *Folder = nullptr;
  CMakeProperties Properties;
  /// It compiles nothing, and only has requirements for its users.
  bool IsInterface = false;
};

class CMakeModel {
public:
  explicit CMakeModel(Checkout &Files) : Files(Files) {}

  /// Call it when the folders and targets are complete.
  void index();
  /// One for each target that compiles `File`.
  std::vector<DeclaredFlags> flagsFor(llvm::StringRef File) const;
  /// Those of the nearest target in the file's folder, or else of that folder.
  DeclaredFlags flagsNear(llvm::StringRef File) const;
  /// Those that every target would get in the nearest folder above `File`.
  DeclaredFlags folderFlags(llvm::StringRef File) const;

  /// The top one is first.
  std::deque<CMakeFolder> Folders;
  std::deque<CMakeTarget> Targets;
  /// With aliases.
  llvm::StringMap<CMakeTarget *> ByName;
  /// Of single sources, by their resolved paths.
  llvm::StringMap<CMakeProperties> SourceProperties;
  GeneratedFiles Generated;

private:
  const CMakeFolder &folderOf(llvm::StringRef File) const;
  /// The targets whose requirements reach `T`.
  std::vector<const CMakeTarget *> dependencies(const CMakeTarget &T) const;
  DeclaredFlags flags(const CMakeTarget &T, llvm::StringRef File) const;

  Checkout &Files;
  llvm::StringMap<std::vector<const CMakeTarget *>> BySource;
  /// For each folder, the first target that has a source or headers below it.
  llvm::StringMap<const CMakeTarget *> ByFolder;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEMODEL_H
