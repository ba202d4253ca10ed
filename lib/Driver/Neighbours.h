//===- Neighbours.h - The names that other files use ------------*- C++ -*-===//
//
// A run may be given only a part of a program, so this reads the text of all
// the project's files, whether or not they were given.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H
#define LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H

#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Project/Tree.h"
#include <map>

namespace torchtidy::driver {

class Neighbours {
public:
  explicit Neighbours(const ir::Program &Linked) : Linked(Linked) {}

  /// Whether a file that may be linked with `Unit` has the word `Name`.
  bool mayUse(llvm::StringRef Name, const ir::UnitInfo &Unit);
  bool mayInclude(const ir::UnitInfo &Unit);

private:
  using Test =
      llvm::function_ref<bool(llvm::StringRef File, llvm::StringRef Text)>;

  /// Whether another file passes the test, or cannot be read. The answer is
  /// kept under `Key`.
  bool any(const ir::UnitInfo &Unit, llvm::StringRef Key, Test Passes);

  const ir::Program &Linked;
  std::map<std::string, Tree> Projects;
  std::map<std::pair<std::string, std::string>, bool> Known;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_NEIGHBOURS_H
