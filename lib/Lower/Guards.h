//===- Guards.h - Conditions that a block tests more than once --*- C++ -*-===//
//
// After `if (log) t = t.detach();`, a later `if (log)` must see the detached
// tensor. The analysis runs the rest of such a block once for each outcome.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_GUARDS_H
#define LIBTORCH_TIDY_LIB_LOWER_GUARDS_H

#include "Clang.h"

namespace torchtidy::lowering {

/// A condition without its negations, in a form that can be compared.
struct Test {
  llvm::FoldingSetNodeID Structure;
  /// The expression is true when the test is false.
  bool Negated = false;
};

/// Nothing if `E` could give another answer without an assignment.
std::optional<Test> testOf(const clang::Expr *E,
                           const clang::ASTContext &Context);

struct RepeatedTest {
  Test What;
  const clang::Expr *Example = nullptr;
  /// The first and last statements of the block that make the test.
  unsigned First = 0;
  unsigned Last = 0;
};

/// In order of `First`. No statement in a range assigns to what is tested.
std::vector<RepeatedTest>
repeatedTests(llvm::ArrayRef<const clang::Stmt *> Block,
              const clang::ASTContext &Context);

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_GUARDS_H
