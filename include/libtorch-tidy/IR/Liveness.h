//===- Liveness.h - Whether a local is read again ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_IR_LIVENESS_H
#define LIBTORCH_TIDY_IR_LIVENESS_H

#include "libtorch-tidy/IR/IR.h"
#include "llvm/ADT/DenseMap.h"

namespace torchtidy::ir {

/// Goes by the order of the code alone, and errs towards "yes".
class Liveness {
public:
  explicit Liveness(const Node &Function);

  /// `OnlyAfterLoops` leaves out the loops that hold `Statement`.
  bool isReadAfter(const Node &Statement, int64_t Slot,
                   bool OnlyAfterLoops = false) const;

private:
  /// Positions in preorder.
  struct Extent {
    unsigned First = 0;
    unsigned Last = 0;
    const Node *Loop = nullptr;
  };
  struct Variable {
    unsigned Declared = 0;
    /// A reference, a pointer or a capture may read it.
    bool Aliased = false;
    llvm::SmallVector<unsigned, 2> Reads;
  };

  void visit(const Node &N, const Node *Parent, const Node *Loop);

  llvm::DenseMap<const Node *, Extent> Extents;
  llvm::DenseMap<int64_t, Variable> Variables;
  unsigned Position = 0;
  bool HasJumps = false;
};

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_LIVENESS_H
