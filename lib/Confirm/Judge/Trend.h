//===- Trend.h - Whether a line holds more and more -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_TREND_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_TREND_H

#include "Trace/Trace.h"
#include "llvm/ADT/ArrayRef.h"

namespace torchtidy::confirm {

/// What a line held at one snapshot.
struct Holding {
  int64_t Ops = 0;
  int64_t Steps = 0;
  /// Of the call that is the line's clock.
  int64_t Hits = 0;
  int64_t Storages = 0;
  int64_t Bytes = 0;
};

struct Trend {
  /// Lately, per backward pass or else per execution of the line.
  int64_t BytesPerTick = 0;
  bool PerStep = true;
  /// How many operations the process ran while it rose.
  int64_t Ops = 0;
};

/// A line grows if, from some point on, it held more and more for as long as it
/// ran. `AllSteps` counts the backward passes after the samples too.
std::optional<Trend> findGrowth(llvm::ArrayRef<Holding> Samples,
                                int64_t AllSteps);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_TREND_H
