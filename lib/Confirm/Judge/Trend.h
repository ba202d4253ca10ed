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
  /// How often the process had combined tensors, on any line.
  int64_t Work = 0;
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

/// What is known of a line beside its samples.
struct Setting {
  /// These count what came after the samples too.
  int64_t AllSteps = 0;
  int64_t AllWork = 0;
  /// LibTorch made the tensors for itself, many in one execution of the line.
  bool SetsUp = false;
};

/// A line grows if, from some point on, it held more and more for as long as it
/// ran, other than to prepare what the program then uses.
std::optional<Trend> findGrowth(llvm::ArrayRef<Holding> Samples,
                                const Setting &Around);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_TREND_H
