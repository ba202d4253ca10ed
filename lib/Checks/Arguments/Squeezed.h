//===- Squeezed.h - A tensor that may have lost its batch -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SQUEEZED_H
#define LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SQUEEZED_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// It comes from a `squeeze()` whose operand's first size can be 1. The faults
/// that follow from that are torch-fragile-squeeze's.
struct Squeezed : Mark {
  static constexpr int64_t AnyRank = 64;
  Site At;
  /// Its rank when that size is not 1; zero if nothing is known of its shape.
  int64_t Rank = 0;
  /// The one dimension that was meant to go; zero if there is no such one.
  int64_t Meant = 0;
  /// The size is the number of elements that a test found.
  bool IsCount = false;
  /// The size is 1 in this run.
  bool IsGone = false;
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_SQUEEZED_H
