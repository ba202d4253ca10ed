//===- Interpreter.h - Runs the IR on abstract values -----------*- C++ -*-===//
//
// Calls are followed into their bodies, branches are joined where they meet,
// and loops run three times. The members are defined in the file named above
// each group; what library calls mean is in Library.h.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_INTERPRETER_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_INTERPRETER_H

#include "Blobs.h"
#include "Forwards.h"
#include "Graphs.h"
#include "Launches.h"
#include "Members.h"
#include "Optimizers.h"
#include "RawPointers.h"
#include "Views.h"
#include "libtorch-tidy/IR/Liveness.h"

namespace torchtidy::analysis {

struct Limits {
  /// How deep calls are followed.
  unsigned CallDepth = 0;
  uint64_t Steps = 0;
  /// How often one call in the source is followed, for each call from outside.
  unsigned Repeats = ~0U;
};

class Interpreter : public Execution {
public:
  Interpreter(const ir::Program &P, const Model &M, const Options &Opts,
              Limits Bounds);

  bool exhausted() const { return Steps > Bounds.Steps; }

  // Statements.cpp
  void execute(const ir::Node &S);
  /// Runs `Body` as a loop's iterations. It returns false to end the loop.
  void iterate(std::optional<int64_t> Trips, bool IsCalls,
               llvm::function_ref<bool()> Body);
  /// Runs `Body` and destroys the temporaries that it made.
  void scoped(llvm::function_ref<void()> Body);

  // Expressions.cpp
  Value evaluate(const ir::Node &E);
  /// Reads a place, giving an identity to what was unknown there.
  Value load(const Value &Place, Kind Type);
  /// A value from code that is not visible.
  Value unknown(Kind Type, Id Born);
  Value symbol(Id CountsLoop = 0);
  Value temporary(Value Initial);
  /// An operand's place, or a temporary for an rvalue.
  Value placeOf(const Operand &O);
  Tensor newTensor();
  /// The same symbol each time for an unknown size of the same tensor.
  Id sizeSymbol(const Tensor &T, int64_t Dim);
  void forgetSizes() { SizeSymbols.clear(); }

  // Stores.cpp
  /// Drops what was true only at the moment when `V` was computed.
  static Value settle(const Value &V);
  void store(const Value &Place, Value V, const ir::Node &At);
  /// Marks `V` as put into `Container`, and has `Insert` put it there.
  void collect(const Value &Container, Value V, const ir::Node &At,
               llvm::function_ref<void(Record &, const Value &)> Insert);
  /// Notes that `Old` is replaced by `New`, and ends any guard in it.
  void drop(const Value &Old, const Value &New, const ir::Node &At);
  /// Code that is not visible gets `V`.
  void escape(const Value &V);
  /// Code that is not visible may write to `Place`.
  void forget(const Value &Place);
  /// Whether an object other than the one at `Place` has `T` or a view of it.
  bool isHeldElsewhere(const Tensor &T, const Value &Place) const;

  // Unseen.cpp
  /// Notes the numbers whose addresses code that is not followed gets.
  void expose(const Operand &Arg);
  /// Such code runs, and may write to them.
  void forgetExposed();

  // Calls.cpp
  Value invoke(const ir::Symbol &F, const Value &This,
               llvm::ArrayRef<Operand> Args, const ir::Node &At);
  /// Calls a closure or function pointer. Nothing if it is unknown.
  std::optional<Value> invoke(const Operand &Callable,
                              llvm::ArrayRef<Operand> Args, const ir::Node &At);
  /// The result of a call whose body is not followed.
  Value opaque(const Call &C);
  /// When the current function was entered.
  Id frameStart() const { return Frames.empty() ? 0 : Frames.back().Start; }
  /// The functions that are running, outermost first, each with its call.
  llvm::SmallVector<std::pair<const ir::Symbol *, Site>> callStack() const;
  const ir::Liveness &liveness();
  const ir::Symbol *resolve(llvm::StringRef Key) const;
  const ir::Symbol *method(const ir::Symbol &Class, llvm::StringRef Name,
                           size_t Arity) const;
  void construct(const Value &Place, const ir::Symbol *Class, bool IsModule);
  /// Runs an autograd function's `forward`.
  Value applyFunction(const ir::Symbol &Forward, llvm::ArrayRef<Operand> Args,
                      const ir::Node &At);

  const ir::Program &P;
  const Model &M;
  const Options &Opts;
  Graphs Histories{*this};
  Views Storages{*this};
  Blobs Borrowers{*this};
  RawPointers Pointers{*this};
  Forwards Passes{*this};
  Optimizers Updates{*this};
  Members Registry{*this};
  Launches Kernels{*this};
  /// The functions that have run with everything reported, and whether some
  /// call had a receiver whose members were known.
  llvm::DenseMap<const ir::Node *, bool> Entered;
  llvm::DenseSet<const ir::Node *> Ran;
  /// The functions that were running when a call was too deep or recursive.
  llvm::DenseSet<const ir::Symbol *> WentDeep;
  size_t Deepest = 0;
  unsigned MostRepeats = 0;
  /// Whether a mutable global still has its initial value when first used.
  std::function<bool(const ir::Symbol &)> StartsInitialised;
  /// Whether a function, or anything that it calls, has to do with LibTorch.
  std::function<bool(const ir::Symbol &)> UsesTorch;
  /// Called where control never returns, such as in a server's loop.
  std::function<void()> OnDivergence;
  /// Inside a method of a module that may be frozen.
  bool InFrozenModule = false;

private:
  struct Scope {
    /// Null for the scope of temporaries.
    const ir::Node *Block = nullptr;
    llvm::SmallVector<const Object *, 4> Objects;
    /// A library's object that dies with the scope may call these then.
    llvm::SmallVector<Value, 0> Callbacks = {};
  };
  /// Where a jump lands.
  struct Exit {
    size_t Scopes = 0;
    State Arrived;
  };
  struct Frame {
    const ir::Symbol *Function = nullptr;
    Id Start = 0;
    Site CalledAt;
    Value This;
    std::vector<const Object *> Slots;
    Exit Return;
    Value Result = Value::empty();
    Exit *Break = nullptr;
    Exit *Continue = nullptr;
    llvm::StringMap<State> Labels;
    llvm::SmallDenseMap<int64_t, bool> Guards;
  };

  // Statements.cpp
  void block(const ir::Node &Block,
             llvm::function_ref<void(const ir::Node &)> OnCase = nullptr);
  void ifStatement(const ir::Node &S);
  std::optional<Number> lastCount(const ir::Node &L);
  void loop(const ir::Node &L);
  void switchOn(const ir::Node &S);
  void split(const ir::Node &S);
  void tryBlock(const ir::Node &S);
  void goTo(llvm::StringRef Label);
  /// Destroys what the scopes above `Depth` hold, without closing them.
  void unwind(size_t Depth, const Value &Leaving = {});
  void jump(Exit &To, const Value &Leaving = {});
  Value own(Object::Lifetime Life, Value Initial, const ir::Node *Decl,
            bool InBlock);

  // Conditions.cpp
  /// Goes on where `Condition` is true; returns the state where it is false.
  State branch(const ir::Node &Condition);
  void assume(const Predicate &Fact, bool Holds);
  /// Whether a part of `Condition` is being run once for each outcome.
  bool isSplitOn(const ir::Node &Condition) const;
  /// Has `Run` run child `Arm` of an `if` or a `?:`.
  void runArm(const ir::Node &Choice, unsigned Arm,
              llvm::function_ref<void()> Run);
  /// The loop in only one of whose iterations `Condition` is `Outcome`, if any.
  Id loopPickedBy(const ir::Node &Condition, bool Outcome);
  /// Whether an arm of `Choice` keeps the innermost loop from running it again.
  bool runsOnce(const ir::Node &Choice, unsigned Arm) const;

  // Unseen.cpp
  void defer(const Value &Callback);
  bool hasTensorDestructor(const ir::Symbol &Class);
  /// Only a local's own destructor is followed. Any other that works on tensors
  /// is taken for unknown code.
  void dies(const Value &V, bool DestructorRan = false);

  // Arithmetic.cpp
  Value binary(const ir::Node &E);
  Value negation(const ir::Node &E);

  // Expressions.cpp
  Value compute(const ir::Node &E);
  Value aggregate(const ir::Node &E);
  Value global(const ir::Node &E);
  Call operands(const ir::Node &E, size_t From = 0);

  // Stores.cpp
  void endGuards(const Value &V);
  Value assign(const ir::Node &E);
  Value accumulate(const ir::Node &E);
  Value widen(const Value &Old, const Value &New, const ir::Node &At) const;

  // Calls.cpp
  Value call(const ir::Node &E);
  Value dispatch(const Call &C, const Value &This);
  Value constructor(const ir::Node &E);
  llvm::SmallVector<const ir::Symbol *> targets(const ir::Node &E,
                                                const Value &This);
  bool isOpen(const ir::Symbol &F) const;
  void inFrame(const ir::Symbol &F, const Value &This,
               llvm::function_ref<void(Frame &)> Body);

  Limits Bounds;
  llvm::DenseMap<std::pair<const ir::Node *, const ir::Symbol *>, unsigned>
      Repeats;
  std::vector<Scope> Scopes;
  std::deque<Frame> Frames;
  llvm::DenseMap<const ir::Node *, const Object *> Globals;
  llvm::StringMap<const Object *> ForeignGlobals;
  /// The objects made up for pointers that were unknown when first read.
  std::map<std::pair<const Object *, llvm::SmallVector<Key, 2>>, const Object *>
      Pointees;
  llvm::DenseMap<std::pair<Id, int64_t>, Id> SizeSymbols;
  std::map<const ir::Node *, ir::Liveness> Lives;
  llvm::DenseMap<const ir::Node *, bool> LeavesEarly;
  std::vector<Address> Exposed;
  llvm::DenseMap<const ir::Symbol *, bool> TensorDestructors;
  /// Inside an early iteration of an outer loop, where loops run only once.
  bool Brief = false;
  unsigned Splits = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_INTERPRETER_H
