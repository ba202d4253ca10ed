//===- CMakeProject.h - The configurations of a CMake project ---*- C++ -*-===//
//
// A source gets the flags of the default configuration. If that does not build
// it, as when it is behind `if(WITH_TORCH)`, it gets those of a configuration
// in which the conditions around it hold.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEPROJECT_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEPROJECT_H

#include "CMakeReader.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::driver {

class CMakeProject {
public:
  /// `Source` is the folder of the top `CMakeLists.txt`.
  CMakeProject(const std::string &Source, Checkout &Files);

  /// One for each target that compiles `File`.
  std::vector<DeclaredFlags> flagsFor(llvm::StringRef File);
  /// Whether some configuration adds `Dir` as a subdirectory.
  bool reaches(llvm::StringRef Dir);
  const CMakeModel &byDefault() const { return *Default; }

private:
  const CMakeModel &configuration(const CMakeChoices &Assumed);
  void explore();

  CMakeInputs In;
  std::map<CMakeChoices, CMakeModel> Models;
  const CMakeModel *Default = nullptr;
  /// Both are filled by `explore`.
  llvm::StringMap<CMakeChoices> Needs;
  llvm::StringSet<> Folders;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKEPROJECT_H
