//===- State.h - The program's memory at one point --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_STATE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_STATE_H

#include "Value.h"

namespace torchtidy::analysis {

struct Switch;

class State {
public:
  using Visitor = llvm::function_ref<void(const Value &)>;

  /// False where control cannot arrive.
  bool Live = false;
  Tri GradMode = Tri::Yes;
  /// On some path an inference guard is in force.
  bool Inference = false;
  DType DefaultType = DType::Float32;
  /// Modules whose parameters may not be trainable.
  IdSet Frozen;
  /// Some module's parameters may have been given another dtype by hand.
  bool Retyped = false;
  /// On some path the current device has been set.
  bool DeviceSet = false;
  /// On every path a test has shown that some device is the CPU.
  bool ChoseHost = false;
  /// On every path a flag has kept the program from leaving the CPU.
  bool StayedOnHost = false;
  /// Those that are in force on some path.
  llvm::SmallVector<const Switch *, 0> Switches;

  const Value *find(const Object *O) const;
  void set(const Object *O, Value V);
  void erase(const Object *O);

  void absorb(State Other, const Joiner &Join);

  /// The join of what `Place` may point to.
  Value read(const Value &Place, const Joiner &Join) const;
  /// A pointer with several targets writes all of them: the paths that it
  /// stands for would otherwise each look as if they had missed the write.
  void write(const Value &Place, const Joiner &Join,
             llvm::function_ref<Value(const Value &)> Change);

  /// Rewrites every tensor handle.
  void rewrite(TensorRewriter Rewrite);

  /// Rewrites each object from its contents here and in `Earlier`.
  void revise(const State &Earlier,
              llvm::function_ref<Value(const Value &, const Value &)> Revise);

  /// Visits `V` and what it holds or points to.
  void walk(const Value &V, const Joiner &Join, Visitor Visit) const;
  /// Visits the contents of the objects that pass `Filter`, and of the heap
  /// objects that they lead to.
  void walkObjects(llvm::function_ref<bool(const Object &)> Filter,
                   Visitor Visit) const;

  /// Visits the contents of every object, reachable or not.
  void walkEverything(Visitor Visit) const;

  size_t size() const { return Objects.size(); }

private:
  /// Sorted by serial number.
  std::vector<std::pair<const Object *, Value>> Objects;
};

/// `Place` moved one step inwards.
Value step(const Value &Place, const Key &K);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_STATE_H
