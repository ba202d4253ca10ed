//===- Interpreter.h - Runs the IR on abstract values -----------*- C++ -*-===//
//
// Calls are followed into their bodies, branches are joined where they meet,
// and loops run three times. The members are defined in the file named above
// each group. What library calls mean is left to a subclass.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_INTERPRETER_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_INTERPRETER_H

#include "Analysis/Engine/Code.h"
#include "Analysis/Engine/Execution.h"
#include "libtorch-tidy/Model/Model.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace torchtidy::analysis {

/// The field of a scope guard that has what its variable's end calls.
constexpr llvm::StringLiteral DeferredCall = "$deferred";

/// The field of a result of `std::bind` that has its callee and arguments.
constexpr llvm::StringLiteral BoundCall = "$bound";

struct Limits {
  /// How deep calls are followed.
  unsigned CallDepth = 0;
  uint64_t Steps = 0;
};

/// Which of the program's functions a run came to.
struct Reach {
  /// Those that it answered for, and whether some call was sure to go there,
  /// with a receiver whose members were known.
  llvm::MapVector<const ir::Symbol *, bool> Entered;
  llvm::DenseSet<const ir::Node *> Statements;
  llvm::SetVector<const ir::Symbol *> Ran;
  /// Those that unknown code was given, and whether grad mode was surely on.
  llvm::MapVector<const ir::Symbol *, bool> HandedOver;
  /// Likewise those that were called from another file.
  llvm::MapVector<const ir::Symbol *, bool> Used;
  /// Those that were running when a call was too deep or recursive.
  llvm::DenseSet<const ir::Symbol *> WentDeep;
  size_t Deepest = 0;
};

class Interpreter : public Execution {
public:
  Interpreter(Code &Source, const Model &M, Limits Bounds)
      : Source(Source), M(M), Bounds(Bounds) {}
  virtual ~Interpreter() = default;

  bool exhausted() const { return Steps > Bounds.Steps; }

  // Statements.cpp
  void execute(const ir::Node &S);
  /// Runs `Body` and destroys the temporaries that it made.
  void scoped(llvm::function_ref<void()> Body);

  // Loops.cpp
  /// Runs `Body` as the iterations of `L`. It returns false to end the loop.
  void iterate(Loop L, llvm::function_ref<bool()> Body);

  // Expressions.cpp
  Value evaluate(const ir::Node &E);
  /// Reads a place, giving an identity to what was unknown there.
  Value load(const Value &Place, Kind Type);
  /// A value from code that is not visible.
  Value unknown(Kind Type, Id Born);
  Value unknown(Kind Type) { return unknown(Type, tick()); }
  /// A new unknown number that is no flag or mode.
  Value amount();
  Value temporary(Value Initial);
  /// An operand's place, or a temporary for an rvalue.
  Value placeOf(const Operand &O);
  Tensor newTensor() const;

  // Arithmetic.cpp
  /// The truth of `N` being in `Range`, which is open at one end or is a point.
  Value test(const Number &N, Interval Range) const;
  /// The truth of the tensor or device `Of` being on the CPU.
  Value isOnHost(const Operand &Of);
  Value negation(const Value &Truth) const;
  /// Of two lists of numbers, such as sizes.
  Value equality(const Record &A, const Record &B) const;
  /// A question about the object at `Place`.
  Value ask(Condition::Question What, const Value &Place) const;

  // Stores.cpp
  /// Drops what was true only at the moment when `V` was computed.
  static Value settle(const Value &V);
  void store(const Value &Place, Value V, const ir::Node &At);
  /// Marks `V` as put into `Container`, and has `Insert` put it there.
  void collect(const Value &Container, Value V, const ir::Node &At,
               llvm::function_ref<void(Record &, const Value &)> Insert);
  void changeRecord(const Value &Place,
                    llvm::function_ref<void(Record &)> Change);
  /// Notes that `Old` is replaced by `New`, and ends any guard in it.
  void drop(const Value &Old, const Value &New, const ir::Node &At);

  // Unseen.cpp
  /// The result of a call whose body is not followed. `Object` is what it
  /// constructs, if anything.
  Value opaque(const Call &C, const Value &Object = {});
  /// Code that is not visible gets `V`.
  void escape(const Value &V);
  /// Such code may write to `Place`.
  void forget(const Value &Place);
  /// Notes the numbers whose addresses such code gets.
  void expose(const Operand &Arg);
  /// Such code runs, and may write to them.
  void forgetExposed();

  // Calls.cpp
  Value invoke(const ir::Symbol &F, const Value &This,
               llvm::ArrayRef<Operand> Args, const ir::Node &At);
  /// Calls a closure or function pointer. Nothing if it is unknown.
  std::optional<Value> invoke(const Operand &Callable,
                              llvm::ArrayRef<Operand> Args, const ir::Node &At);
  /// The callee and the arguments of a call of `Callable` with `Given`, if it
  /// is a result of `std::bind`.
  std::optional<Call> boundCall(const Operand &Callable,
                                llvm::ArrayRef<Operand> Given) const;
  const ir::Symbol *resolve(llvm::StringRef Key) const;
  const ir::Symbol *method(const ir::Symbol &Class, llvm::StringRef Name,
                           size_t Arity) const;
  void construct(const Value &Place, const ir::Symbol *Class, bool IsModule);
  /// Whether callers that are not visible may use `F` in other ways.
  static bool isOpen(const ir::Symbol &F);

  Code &Source;
  const Model &M;
  Reach Reached;
  /// Called where control never returns, such as in a server's loop.
  std::function<void()> OnDivergence;

protected:
  // What the libraries mean.
  virtual Value callLibrary(Call &C) = 0;
  virtual Value makeObject(Call &C) = 0;
  /// A call of the program's own that is described rather than followed.
  virtual std::optional<Value> callDescribed(const Call &C) = 0;
  /// Has `Body` run the forward pass of the module at `Module`.
  virtual Value runForward(const Call &C, const Value &Module,
                           llvm::function_ref<Value()> Body) = 0;
  /// The result of a user module's `forward` whose body is not visible.
  virtual Value forwardUnseen(const Call &C, const Value &Module) = 0;
  /// Runs an autograd function's `forward`.
  virtual Value applyFunction(const ir::Symbol &Forward,
                              llvm::ArrayRef<Operand> Args,
                              const ir::Node &At) = 0;
  /// The operator `C.Name` on two tensors.
  virtual Value combine(const Call &C) = 0;
  /// The identity of a new module. `Class` is empty for one of the user's.
  virtual Id newModule(llvm::StringRef Class, const ir::Node &At) = 0;
  virtual bool isFrozen(const Value &Module) const = 0;
  /// Code that is not visible gets the modules and optimizers that `V` leads
  /// to.
  virtual void mayChangeModules(const Value &V) = 0;
  /// Such code may freeze the modules in `V`.
  virtual void mayFreeze(const Value &V) = 0;
  virtual void endGuard(const Record &Guard) = 0;

private:
  struct Scope {
    /// Null for the scope of temporaries.
    const ir::Node *Block = nullptr;
    llvm::SmallVector<const Object *, 4> Objects;
    /// A library's object that dies with the scope may call these then.
    llvm::SmallVector<Value, 0> Callbacks = {};
  };
  struct Frame : Activation {
    std::vector<const Object *> Slots;
    Exit Return;
    Value Result = Value::empty();
    Exit *Break = nullptr;
    Exit *Continue = nullptr;
    llvm::StringMap<State> Labels;
    llvm::SmallDenseMap<int64_t, bool> Guards;
  };
  /// The two outcomes of a condition. The state goes on with the true one.
  struct Fork {
    State False;
    /// It could go either way, or is being run once for each outcome.
    bool Open = false;
    bool OnFlag = false;
    /// It goes one way in a loop's first iteration, and the other way later.
    bool ByIteration = false;
  };

  // Statements.cpp
  void block(const ir::Node &Block,
             llvm::function_ref<void(const ir::Node &)> OnCase = nullptr);
  void switchOn(const ir::Node &S);
  void tryBlock(const ir::Node &S);
  void goTo(llvm::StringRef Label);
  void returnFrom(const ir::Node &S);
  /// Destroys what the scopes above `Depth` hold, without closing them.
  void unwind(size_t Depth, const Value &Leaving = {});
  void jump(Exit &To, const Value &Leaving = {});
  Value own(Object::Lifetime Life, Value Initial, const ir::Node *Decl,
            bool InBlock);

  // Loops.cpp
  void loop(const ir::Node &L);
  /// The last value for which the test of `L` lets its counter through.
  std::optional<Number> limitOf(const ir::Node &L);

  // Conditions.cpp
  Fork branch(const ir::Node &Test);
  Fork branchOnValue(const ir::Node &Test);
  void assume(const Condition &Test, bool Holds);
  /// If just one outcome is that of a loop's first iteration, as with `i == 0`,
  /// ends the outcome that the running iteration cannot have.
  bool chooseByIteration(State &Other);
  /// Runs both arms of an `if` or a `?:`, and joins them.
  void choose(const ir::Node &Choice,
              llvm::function_ref<void(const ir::Node &)> Run);
  /// The value of `&&` or `||`.
  Value logical(const ir::Node &E);
  void split(const ir::Node &S);
  /// Whether a part of `Test` is being run once for each outcome.
  bool isSplitOn(const ir::Node &Test) const;

  // Unseen.cpp
  /// Unknown code gets `Callback`. Unless `Unseen`, the code is only too deep.
  void handOver(const Operand &Callback, const Call &C, bool Unseen);
  Value notFollowed(const Call &C, const Value &Object, bool Unseen);
  bool hasTensorDestructor(const ir::Symbol &Class);
  /// Only a local's own destructor is followed. Any other that works on tensors
  /// is taken for unknown code.
  void dies(const Value &V, bool DestructorRan = false);

  // Arithmetic.cpp
  Value binary(const ir::Node &E);
  /// A null pointer elsewhere may have been set by code that is not followed.
  static bool isNullParameter(const Operand &O);
  Value arithmetic(llvm::StringRef Operator, const Number &A, const Number &B);
  Value equality(const Operand &A, const Operand &B);

  Value equality(Id A, Id B) const;
  /// If `Test` holds, two tensors or shapes agree in `Property`.
  void requireSame(Condition &Test, Quantity::Form Property, Id A, Id B,
                   int64_t Dim = 0) const;
  Value update(const ir::Node &E);
  Value narrow(const ir::Node &E, const Value &Wide);

  // Expressions.cpp
  Value compute(const ir::Node &E);
  Value aggregate(const ir::Node &E);
  Value global(const ir::Node &E);
  Operand fetch(const ir::Node &Load);
  Operand operand(const ir::Node &E);
  Call operands(const ir::Node &E, size_t From = 0);
  void touch(const Value &Place, bool Updates = false) const;

  // Stores.cpp
  void endGuards(const Value &V);
  Value assign(const ir::Node &E);
  Value accumulate(const ir::Node &E);
  Value widen(const Value &Old, const Value &New, const ir::Node &At) const;

  // Calls.cpp
  Value call(const ir::Node &E);
  Value dispatch(const Call &C, const Value &This);
  /// Runs each of `Targets` from the same state, and joins the outcomes.
  Value invokeAny(llvm::ArrayRef<const ir::Symbol *> Targets,
                  llvm::function_ref<Value(const ir::Symbol &)> Run);
  Value constructor(const ir::Node &E);
  llvm::SmallVector<const ir::Symbol *>
  targets(llvm::StringRef Key, bool IsVirtual, const Value &This);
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
  std::vector<Address> Exposed;
  /// What the handlers of the enclosing `try` blocks start from.
  llvm::SmallVector<State *, 0> Handlers;
  llvm::DenseMap<const ir::Symbol *, bool> TensorDestructors;
  /// Inside an early iteration of an outer loop, where loops run only once.
  bool Brief = false;
  /// Inside a `try` block that is there to throw.
  bool MeantToThrow = false;
  /// A condition is being worked out for later use, so it needs both outcomes.
  bool KeepsOutcomes = false;
  unsigned Splits = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_INTERPRETER_H
