//===- Shares.h - How much of a tensor a view covers ------------*- C++ -*-===//
//
// Where sizes are not known this is an estimate, from what programs usually do.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_MEMORY_SHARES_H
#define LIBTORCH_TIDY_LIB_CHECKS_MEMORY_SHARES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// One plane of an RGB image is still a small part of it.
constexpr float SmallShare = 0.34F;
/// Without a size to show, a column of a few is not worth a warning.
constexpr float SmallShareOfUnknown = 0.125F;

/// A loop that goes along a dimension, and the part of it that one step takes.
using Sweep = std::pair<Id, float>;

struct Share {
  /// It is 1 unless the view is known, or very likely, to be smaller.
  float Part = 1;
  /// The program asked for that part of a size, so the size is not just a few.
  bool Proportional = false;
  /// It stands for the pieces in the list that `split` or the like returned.
  bool Listed = false;
  llvm::SmallVector<Sweep, 1> Sweeps;
};

class Shares {
public:
  explicit Shares(Watch &W);
  /// What the view that `P` made takes of its operand.
  static Share of(const Product &P);
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_MEMORY_SHARES_H
