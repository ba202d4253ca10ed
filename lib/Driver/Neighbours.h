//===- Neighbours.h - The names that other files use ------------*- C++ -*-===//
//
// A run may be given only a part of a program, so this reads the text of all
// the project's files, whether or not they were given.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H
#define LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H

#include "Tree.h"
#include "libtorch-tidy/IR/Program.h"
#include <map>

namespace torchtidy::driver {

class Neighbours {
public:
  explicit Neighbours(const ir::Program &Linked) : Linked(Linked) {}

  /// Whether a file that may be linked with `Unit` has the word `Name`.
  bool mayUse(llvm::StringRef Name, const ir::UnitInfo &Unit);

private:
  const ir::Program &Linked;
  std::map<std::string, Tree> Projects;
  std::map<std::pair<std::string, std::string>, bool> Known;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H
