//===- Events.h - What the engine announces ---------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EVENTS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EVENTS_H

#include "Analysis/Domain/Constraints.h"
#include "Analysis/Domain/Operands.h"
#include "llvm/ADT/FunctionExtras.h"

namespace torchtidy::analysis {

/// Calls its observers in the order in which they were added.
template <class... Details> class Event {
public:
  using Observer = llvm::unique_function<void(Details...) const>;
  void operator+=(Observer New) { Observers.push_back(std::move(New)); }
  void operator()(Details... What) const {
    for (const Observer &Tell : Observers)
      Tell(What...);
  }

private:
  llvm::SmallVector<Observer, 0> Observers;
};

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
  /// Its counter in this iteration, if it has one.
  const Quantity *Counter = nullptr;
  /// How far the counter has moved from its first value, and the distances for
  /// which the state in this iteration stands.
  std::optional<Number> Gone;
  Interval StandsFor;
  /// No iteration of the analysis follows this one, nor a fuller run.
  bool IsFinal = false;
  /// A test has told its first iteration from the others.
  bool StartsApart = false;
  /// What was known once its own test had passed.
  Constraints AtTop;
  /// The counter's last value, if the loop's own test is what ends it.
  std::optional<Number> Last;
  /// Some path has left it by a jump.
  bool LeftEarly = false;
  /// How many decisions enclose it.
  size_t Depth = 0;
  /// It goes through states, and which of them come again is not known.
  bool HasPhases = false;
};

/// A value on its way into a holder.
struct Store {
  enum Form : uint8_t {
    Declared,    ///< The first value of a variable.
    Assigned,    ///< It replaces `Old`.
    Inserted,    ///< `Place` is a container.
    Accumulated, ///< `x = x op y`.
    Captured,
    Returned,
  };
  Form How = Assigned;
  const ir::Node &At;
  Value Place;
  Value Old;
  /// An observer may replace it with a marked copy.
  Value &New;
  /// The holder keeps its earlier values too.
  bool Collects = false;
};

/// The holds that one store has put on the graphs of its tensors.
struct Holding {
  enum Form : uint8_t {
    Collected,   ///< Added to a container.
    Accumulated, ///< Added or written into a tensor.
    Carried,     ///< It replaces the holder's previous value.
  };
  Form How = Carried;
  const ir::Node &At;
  /// The holder's address, if it has one, and when the holder was made.
  Value Place;
  Id HolderBorn = 0;
  /// Each hold, with the handle that it was put on.
  llvm::SmallVector<std::pair<GraphNode *, Value>, 2> Made;
  /// The value with its holds, and all that the holder has beside it.
  Value Stored;
  Value Beside;
};

/// What happens to the memory of a container or a heap object.
enum class BufferChange : uint8_t { Moved, Reserved, Grown, Resized, Freed };

struct Events {
  /// Announces a function's text, once for the program and outside any run.
  Event<const ir::Symbol &> Surveyed;

  // Calls.
  /// A function of the program's own has returned to `At`. It began at `Start`.
  Event<const ir::Symbol &, const Value & /*Result*/, const ir::Node & /*At*/,
        Id /*Start*/>
      Returned;
  /// A call whose body is not followed. `Object` is what it constructs, if any.
  Event<const Call &, const Value & /*Object*/> UnknownCall;
  /// It is one of the program's own: recursive, too deep or too often repeated.
  Event<const ir::Symbol &> CutShort;
  /// Such a call gets this argument.
  Event<const Operand &> Lent;
  /// A kernel is launched. The arguments are the grid, the block, the shared
  /// bytes, the stream, and then the kernel's own.
  Event<const Call &> Launched;

  // Memory.
  /// A tensor or an integer is read. An observer may mark the tensor.
  Event<Value &> Loaded;
  /// An expression has read this from its place.
  Event<const Operand &> Read;
  /// Nothing was known of the tensor at `Place`, which is now taken to be this.
  Event<const Value & /*Place*/, const Tensor &> Assumed;
  Event<const Store &> Stored;
  Event<const Holding &> Held;
  /// A holder lets go of `Old` for `New`, which is empty if it is cleared.
  Event<const Value & /*Old*/, const Value & /*New*/, const ir::Node &> Dropped;
  /// A holder no longer has the graphs of this value.
  Event<const Value &, bool /*ByDetaching*/> Cut;
  /// Code reads the tensors in a value. `Others` are alive beside the state.
  Event<const Value &, const ir::Node &, llvm::ArrayRef<Operand> /*Others*/>
      Used;
  /// The host reads or writes through a pointer into a tensor.
  Event<const RawData &, bool /*Updates, as += does*/> Touched;
  /// `Length` is the new one, for a resize.
  Event<const Value & /*Place*/, BufferChange, const ir::Node &,
        const Value & /*Length*/>
      BufferChanged;
  /// Code that is not visible may keep this tensor.
  Event<const Tensor &> Escaped;
  /// Named variables are about to die. `Leaving` is being returned.
  Event<llvm::ArrayRef<const Object *>, const Value & /*Leaving*/> ScopeEnds;

  Event<const Number &, const Number &> Compared;
  /// A conversion or a product puts this number in 32 bits.
  Event<const Number &, const ir::Node &> Narrowed;
  /// The last of several iterations has run, so two can be compared.
  Event<const Loop &> Unrolled;
  Event<const Loop &> LoopEnded;

  // The made-up caller.
  /// Its call of a method of `Self`, or of a function, gave `Result`.
  Event<const ir::Symbol &, const Value & /*Result*/, const Value & /*Self*/>
      EntryReturned;
  /// It can reach `Part`, which is in `Result` or else in the state.
  Event<const Value & /*Part*/, const Value & /*Result*/> Left;
  /// It has done with the object at `Self`, which lives on.
  Event<const Value & /*Self*/> Abandoned;
  Event<> Finished;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_EVENTS_H
