//===- Branches.h - Branches that run only once -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_IR_BRANCHES_H
#define LIBTORCH_TIDY_IR_BRANCHES_H

#include "libtorch-tidy/IR/IR.h"

namespace torchtidy::ir {

/// Whether child `Arm` of the `if` `Choice` keeps `Loop` from running it again,
/// by leaving the loop or by setting the flag that it tests.
bool runsOnce(const Node &Loop, const Node &Choice, unsigned Arm);

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_BRANCHES_H
