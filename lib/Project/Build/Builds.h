//===- Builds.h - Flags from a project's build files ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_BUILDS_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_BUILDS_H

#include "CMakeProject.h"
#include "SetupScript.h"
#include "libtorch-tidy/Project/Includes.h"
#include <functional>

namespace torchtidy::driver {

/// The `CMakeLists.txt` and `setup.py` files of one project, each read when it
/// is first needed.
class Builds {
public:
  using Lister = std::function<llvm::ArrayRef<std::string>()>;
  /// `AllScripts` gives the paths of all those files, and `Scanner` is told of
  /// the headers that they generate.
  Builds(std::string Root, Lister AllScripts, IncludeScanner &Scanner)
      : Files(std::move(Root)), AllScripts(std::move(AllScripts)),
        Scanner(Scanner) {}

  /// The macros, include folders and headers that each way of building `File`
  /// gives it, or else those of its neighbours. There is at least one.
  /// `MayBorrow` allows the flags of a target that does not have the file.
  std::vector<Command> commandsFor(const std::string &File, bool MayBorrow);

private:
  CMakeProject &cmakeAt(llvm::StringRef Dir);
  SetupScript &setupAt(llvm::StringRef Dir);
  /// The projects that `File` lies in, outermost first. One that another adds
  /// as a subdirectory is a part of that.
  std::vector<CMakeProject *> cmakeAbove(llvm::StringRef File);
  std::vector<DeclaredFlags> listings(llvm::StringRef File);
  std::vector<DeclaredFlags> listingsElsewhere(llvm::StringRef File);
  DeclaredFlags neighbours(llvm::StringRef File, bool MayBorrow);
  Command commandFrom(const DeclaredFlags &Flags, const std::string &File);

  Checkout Files;
  Lister AllScripts;
  IncludeScanner &Scanner;
  std::map<std::string, CMakeProject, std::less<>> CMakes;
  std::map<std::string, SetupScript, std::less<>> Setups;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_BUILDS_H
