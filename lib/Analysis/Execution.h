//===- Execution.h - Where one run of the interpreter stands ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_EXECUTION_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_EXECUTION_H

#include "State.h"
#include <deque>

namespace torchtidy::analysis {

struct Loop {
  Id Start = 0;
  /// When this iteration and the one before it began.
  Id Iteration = 0;
  Id Previous = 0;
  std::optional<int64_t> Trips;
  /// Stands for callers that are not visible.
  bool IsCalls = false;
  const ir::Node *At = nullptr;
  const ir::Symbol *In = nullptr;
  /// It repeats the same work, rather than going through a list of settings.
  bool Counts = false;
  /// The counter's value in the last iteration, if that is sure to be reached.
  std::optional<Number> Last;
  /// `Execution::Undecided` at its start.
  unsigned Undecided = 0;
  /// It goes through states, and which of them come again is not known.
  bool HasPhases = false;
};

/// Which observations a piece of code may make.
enum class Reporting : uint8_t {
  Nothing,
  /// Only what no caller could change, such as dtypes.
  Values,
  Everything,
};

struct Execution {
  explicit Execution(Joiner::GraphMerger Merge) : Join(std::move(Merge)) {}

  Id tick() { return ++Clock; }
  Site site(const ir::Node &At) const { return {&At, Statement, Function}; }

  /// Makes an object that holds `Initial`.
  const Object *allocate(Object::Lifetime Life, Value Initial,
                         const ir::Node *Decl = nullptr);

  Value read(const Value &Place) const { return Now.read(Place, Join); }
  /// A plain write, with none of a store's bookkeeping.
  void write(const Value &Place, const Value &V) {
    Now.write(Place, Join, [&](const Value &) { return V; });
  }
  void forEachTensor(const Value &V,
                     llvm::function_ref<void(const Tensor &)> Visit) const;
  /// Rewrites the tensors in `V`, and those in heap objects that it leads to
  /// and that were made after `Since`.
  Value rewriteOwned(const Value &V, Id Since, TensorRewriter Rewrite);
  /// Rewrites every tensor handle in the state.
  void rewriteAll(TensorRewriter Rewrite);

  /// When the oldest object that `Place` may point into was made.
  static Id bornOf(const Value &Place);
  /// Whether `Place` was there before the innermost loop began.
  bool outlivesLoop(const Value &Place) const;

  /// Behind a flag, the program may know which device it has chosen.
  bool mayBeAccelerator(Device Place) const {
    return !Now.StayedOnHost &&
           (Place == Device::Accelerator ||
            (Place == Device::Either && !UnderFlag && !Now.ChoseHost));
  }
  /// Whether a value that a call would reject is a fault here.
  bool examinesValues() const {
    return Reports != Reporting::Nothing && !Speculative;
  }
  const TypeTag *remember(TypeTag Tag) {
    return &Tags.emplace_back(std::move(Tag));
  }

  State Now;
  Joiner Join;
  Observations Seen;
  Reporting Reports = Reporting::Everything;
  llvm::SmallVector<Loop> Loops;
  const ir::Symbol *Function = nullptr;
  const ir::Node *Statement = nullptr;
  /// The call of the function that is running.
  Site LastCall;
  bool InAutogradForward = false;
  /// Inside one of several overriders, which may never get these arguments.
  bool Speculative = false;
  /// The enclosing conditions that could go either way, and those among them
  /// that test something other than numbers.
  unsigned Undecided = 0;
  unsigned UnderFlag = 0;
  /// The loop in only one of whose iterations this code runs.
  Id OnceIn = 0;
  /// When the last such condition was met.
  Id LastBranch = 0;
  /// When the call from code that is not visible began.
  Id CallStart = 0;
  /// That caller's object has methods that are not visible.
  bool Incomplete = false;
  /// The work done so far, to be held against the budget.
  uint64_t Steps = 0;

private:
  Id Clock = 1;
  std::deque<Object> Objects;
  std::deque<TypeTag> Tags;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_EXECUTION_H
