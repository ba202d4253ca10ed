//===- Uses.h - Where pointers into tensors are used ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_POINTERS_USES_H
#define LIBTORCH_TIDY_LIB_CHECKS_POINTERS_USES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

struct PointerUse {
  const RawData &Data;
  Site At;
  /// Values that are alive beside the state.
  llvm::ArrayRef<Operand> Others;
  /// A callee gets it, rather than one element being read or written.
  bool Passed = false;
  bool OnHost = false;
  /// An image or a matrix is made over it, and keeps it.
  bool Wraps = false;
};

void onPointerUse(Watch &W, std::function<void(const PointerUse &)> Observer);

/// The pointers into tensors' elements that a call gets, also inside structs.
llvm::SmallVector<const Exposure *> pointersIn(const Machine &X, const Call &C);

/// Whether it is a call of `from_blob`.
inline bool wrapsBuffer(const Product &P) {
  return P.Rules && P.Rules->Storage == StorageRule::Borrowed &&
         P.By.Args.size() >= 2;
}

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_POINTERS_USES_H
