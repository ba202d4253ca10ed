//===- PermutedLike.h - A new tensor with another's strides -----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_POINTERS_PERMUTEDLIKE_H
#define LIBTORCH_TIDY_LIB_CHECKS_POINTERS_PERMUTEDLIKE_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// It is a `*_like` of a transposed tensor. A flat view of it is
/// torch-unchecked-layout's to report.
struct PermutedLike : Mark {
  Site At;
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_POINTERS_PERMUTEDLIKE_H
