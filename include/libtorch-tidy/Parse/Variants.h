//===- Variants.h - Files that a build compiles in several ways -*- C++ -*-===//
//
// A file's entries in a compile database may give different IR: its variants.
// They define the same names, so each is analysed in a program of its own.
//
// A database does not say what is linked with what, so flags stand in for that.
// If model.cpp is compiled with -DREAL=float and with -DREAL=double, and
// main.cpp only with the latter, then main.cpp's calls go to the second
// variant. In the program that has the first, they are unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PARSE_VARIANTS_H
#define LIBTORCH_TIDY_PARSE_VARIANTS_H

#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

FlagSet flagSetOf(const Command &C);

struct Variant {
  const ir::Unit *Unit = nullptr;
  /// Of each command that gave this IR.
  std::vector<FlagSet> Commands;
};

/// Calls `Visit` with programs that have one variant of each file, until every
/// variant has been in one. The order of `All` does not matter.
void forEachProgram(std::vector<Variant> All,
                    llvm::function_ref<void(const ir::Program &)> Visit);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_VARIANTS_H
