//===- State.h - The program at one point -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_STATE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_STATE_H

#include "Analysis/Domain/Heap.h"

namespace torchtidy::analysis {

/// A call that turns grad mode off, or puts modules in evaluation mode.
struct Switch {
  Site At;
  Id Born = 0;
  /// Empty for grad mode.
  IdSet Modules;

  bool isOfGradMode() const { return Modules.empty(); }
};

struct State : Heap {
  /// False where control cannot arrive.
  bool Live = false;
  Constraints Facts;
  /// What observers have put on this path.
  Marks Tags;

  Tri GradMode = Tri::Yes;
  /// On some path an inference guard is in force.
  bool Inference = false;
  DType DefaultType = DType::Float32;
  /// Those that are in force on some path, oldest first.
  llvm::SmallVector<const Switch *, 0> Switches;
  /// Modules whose parameters may not be trainable.
  IdSet Frozen;
  /// Some module's parameters may have been given another dtype by hand.
  bool Retyped = false;
  /// The described storages that may have been written to on some path.
  IdSet Written;
  /// On some path the current device has been set.
  bool DeviceSet = false;
  /// On every path a flag has kept the program from leaving the CPU.
  bool StayedOnHost = false;

  /// Whether a call, and not a guard, has turned grad mode off on some path.
  bool isGradSwitchedOff() const {
    return llvm::any_of(Switches, std::mem_fn(&Switch::isOfGradMode));
  }
  void absorb(State Other, const Joiner &Join);

  /// Notes that code may write to the elements of `T`.
  void mayWrite(const Tensor &T);
  /// Whether nothing can have written to `T` since it was made.
  bool isUnchanged(const Tensor &T) const;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_STATE_H
