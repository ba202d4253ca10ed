//===- Execution.h - Where one run stands -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EXECUTION_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EXECUTION_H

#include "Analysis/Domain/State.h"
#include "Analysis/Engine/Events.h"
#include "Analysis/Engine/Graphs.h"

namespace torchtidy::analysis {

/// How far a run answers for the code that it is in.
enum class Reporting : uint8_t {
  Nothing,
  /// Only for what no caller could change, such as dtypes.
  Values,
  Everything,
};

/// A test that could have gone either way, and encloses the running code.
struct Decision {
  Id At = 0;
  /// It tests something other than amounts.
  bool OnFlag = false;
  /// The `if`, `?:`, `&&` or `switch`, and which of its children is running.
  const ir::Node *Choice = nullptr;
  unsigned Arm = 0;
};

/// A function that is running.
struct Activation {
  const ir::Symbol *Function = nullptr;
  Id Start = 0;
  /// The number of the first graph node that it makes.
  size_t FirstNode = 0;
  /// Null for a global's initialiser.
  Site CalledAt;
  llvm::ArrayRef<Operand> Args;
  Value This;
};

class Execution {
public:
  Execution();
  Execution(const Execution &) = delete;
  Execution &operator=(const Execution &) = delete;

  Id tick() const { return Time.tick(); }
  Site site(const ir::Node &At) const { return {&At, Statement, Function}; }

  // Memory.
  /// Makes an object that holds `Initial`.
  const Object *allocate(Object::Lifetime Life, Value Initial,
                         const ir::Node *Decl = nullptr);
  Value read(const Value &Place) const { return Now.read(Place, Join); }
  /// A plain write, which no observer hears of.
  void write(const Value &Place, const Value &V) {
    Now.write(Place, Join, [&](const Value &) { return V; });
  }
  /// Visits `V` and all that it holds or points to.
  void walk(const Value &V, Heap::Visitor Visit) const {
    Now.walk(V, Join, Visit);
  }
  void forEachTensor(const Value &V,
                     llvm::function_ref<void(const Tensor &)> Visit) const;
  /// Rewrites the tensors in `V`, and those in heap objects that it leads to
  /// and that were made after `Since`.
  Value rewriteOwned(const Value &V, Id Since, TensorRewriter Rewrite);
  /// Rewrites every tensor handle in the state.
  void rewriteAll(TensorRewriter Rewrite);
  /// Counts a pass over the whole state against the budget.
  void chargeForState() const { Steps += Now.size() / 16; }

  // What tests have shown. Facts.cpp
  /// `V` with what is known under its identity.
  Value refine(const Value &V) const;
  /// The identity of a tensor or a device, which gets one if it has none.
  Id identify(const Operand &Of);
  /// A size of `T`, with a number if `T` has an identity.
  Size sizeOf(const Tensor &T, std::optional<int64_t> Dim) const;
  /// Its geometry, in which each size has a number if `T` has an identity.
  Geometry geometryOf(const Tensor &T) const;
  /// Behind a flag, the program may know which device it has chosen.
  bool mayBeAccelerator(Device Place) const;
  /// Whether a test has left one iteration of `L` as the only one to get here.
  bool isOneIterationOf(const Loop &L) const;
  /// Whether only some values of its counter may get here.
  bool isNarrowed(const Loop &L) const;
  /// Whether the state is one that a value of its counter that gets here has.
  /// The initial state is not, under `if (i > 0)`.
  bool fitsCounter(const Loop &L) const;

  // The path.
  /// How many of the enclosing decisions test a flag.
  size_t flags() const {
    return llvm::count_if(Path, [](const Decision &D) { return D.OnFlag; });
  }
  /// Whether some path that was live at `Since` does not get here, other than
  /// by throwing.
  bool isConditional(Id Since) const;
  /// Whether `Place` was there before the innermost loop began.
  bool outlivesLoop(const Value &Place) const {
    return !Loops.empty() && bornOf(Place) < Loops.back().Start;
  }
  /// When the current function was entered.
  Id frameStart() const { return Stack.empty() ? 0 : Stack.back()->Start; }
  bool answers() const { return Reports == Reporting::Everything; }
  /// Whether a value that a call would reject is a fault here.
  bool answersForValues() const {
    return Reports != Reporting::Nothing && !Speculative &&
           llvm::all_of(Loops, [&](const Loop &L) { return fitsCounter(L); });
  }

private:
  mutable Clock Time;

public:
  State Now;
  Joiner Join;
  Graphs Histories{*this};
  mutable Quantities Numbers{Time};
  Events On;

  Reporting Reports = Reporting::Everything;
  /// These three have the outermost first.
  llvm::SmallVector<Loop> Loops;
  llvm::SmallVector<Decision> Path;
  llvm::SmallVector<const Activation *> Stack;
  const ir::Symbol *Function = nullptr;
  const ir::Node *Statement = nullptr;
  bool InAutogradForward = false;
  /// Inside a method of a module that may be frozen.
  bool InFrozenModule = false;
  /// Inside one of several overriders, which may never get these arguments, or
  /// code that is run to see whether it rejects them.
  bool Speculative = false;
  /// When the call from code that is not visible began.
  Id CallStart = 0;
  /// If a callback that unknown code was given is running, when it began.
  Id CallbackStart = 0;
  /// That caller's object has methods that are not visible.
  bool Incomplete = false;
  /// It stands for a caller in the program whose runs never got here, such as
  /// from a dead arm. That one may do anything before and after the call, as
  /// may the callers that a test stands for.
  bool CallerMissed = false;
  /// The program's own calls have been judged, and this run supposes more.
  bool Supposed = false;
  /// It calls a function that is bound for Python or for the dispatcher.
  bool CallerIsPython = false;
  bool CallerIsTest = false;
  /// A loop may not run, and a write to one of several places may miss each.
  /// The checks do without this: they look for a likely path, not for all.
  bool TakesUnlikelyPaths = false;
  /// The work done so far, to be held against the budget.
  mutable uint64_t Steps = 0;

protected:
  ~Execution() = default;

  /// Where a jump lands.
  struct Exit {
    size_t Scopes = 0;
    State Arrived;
    Id LastJump = 0;
  };
  /// Those of the enclosing statements and calls.
  llvm::SmallVector<const Exit *> Exits;

private:
  std::deque<Object> Objects;
  unsigned Scoped = 0;
  unsigned Lasting = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EXECUTION_H
