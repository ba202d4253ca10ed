//===- Proof.h - Which rewrites keep a program's results --------*- C++ -*-===//
//
// The analysis is bounded, and takes some live code for dead. That is good
// enough for a finding, but not for a fix that is applied unread. This proof
// shares nothing with it: it follows every mention of a tensor, and gives up at
// the first one that it does not understand.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_PROOF_PROOF_H
#define LIBTORCH_TIDY_LIB_LOWER_PROOF_PROOF_H

#include "../UnitLowering.h"

namespace torchtidy::lowering::proof {

/// An `Op::Permit` for each rewrite that it can prove in the code of `Roots`.
std::vector<ir::Node *> permits(UnitLowering &U,
                                llvm::ArrayRef<const clang::NamedDecl *> Roots);

} // namespace torchtidy::lowering::proof

#endif // LIBTORCH_TIDY_LIB_LOWER_PROOF_PROOF_H
