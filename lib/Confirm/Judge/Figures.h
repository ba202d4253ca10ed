//===- Figures.h - Rates of growth ------------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_FIGURES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_FIGURES_H

#include "libtorch-tidy/Report/Display.h"
#include "llvm/ADT/ArrayRef.h"

namespace torchtidy::confirm {

/// A complex double.
constexpr int64_t MaxScalarBytes = 16;

struct Point {
  int64_t Clock = 0;
  int64_t Value = 0;
};

/// The median of the slopes between pairs of points. Snapshots fall at
/// different points of an iteration, and a median ignores the odd ones where
/// a fitted line would not. 0 if the clock never moves.
double medianSlope(llvm::ArrayRef<Point> Points);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_FIGURES_H
