//===- Expressions.cpp - Interpreting expressions -------------------------===//

#include "Library.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

Value Interpreter::symbol(Id CountsLoop) {
  return Value::of(Number{tick(), 1, 0, CountsLoop});
}

Value Interpreter::temporary(Value Initial) {
  Pointer StandIn =
      *own(Object::Temporary, std::move(Initial), nullptr, /*InBlock=*/false)
           .as<Pointer>();
  StandIn.Unowned = true;
  return Value::of(std::move(StandIn));
}

Value Interpreter::placeOf(const Operand &O) {
  if (O.Place.as<Pointer>())
    return O.Place;
  const bool IsRvalue =
      O.At && O.At->Code != Op::Load && O.At->Code != Op::Unknown;
  return IsRvalue ? own(Object::Temporary, O.Val, nullptr, /*InBlock=*/false)
                  : temporary(O.Val);
}

Id Interpreter::sizeSymbol(const Tensor &T, int64_t Dim) {
  return T.Handles.size() == 1
             ? SizeSymbols.try_emplace({T.Handles[0], Dim}, tick())
                   .first->second
             : tick();
}

Tensor Interpreter::newTensor() {
  Tensor T;
  T.Born = tick();
  T.Handles = T.Bases = {T.Born};
  T.Attachment = Graph::None;
  return T;
}

Value Interpreter::unknown(Kind Type, Id Born) {
  switch (Type) {
  case Kind::Int:
  case Kind::Real:
  case Kind::String:
    return symbol();
  case Kind::Device:
    return Value::device(Device::Either);
  case Kind::Tensor: {
    Tensor T = newTensor();
    T.Born = Born;
    Histories.adopt(T);
    return Value::of(std::move(T));
  }
  case Kind::Pointer:
  case Kind::Owner:
  case Kind::Script:
    return Value::pointerTo(allocate(Object::Outside, {}));
  default:
    return {};
  }
}

Value Interpreter::load(const Value &Place, Kind Type) {
  Pointers.touch(Place);
  const Value V = read(Place);
  if (!V.isUnknown())
    return Type == Kind::Tensor ? Storages.pick(V) : V;
  const auto *P = Place.as<Pointer>();
  // No path that is really taken reads a tensor through a null pointer.
  if (!P)
    return Place.isEmpty() && Type == Kind::Tensor ? Place
                                                   : unknown(Type, tick());
  // Every path must find the same object behind the same unknown pointer.
  const Address &First = P->Targets.front();
  const bool OneSlot =
      all_of(First.Path, [](const Key &K) { return K.Is <= Key::Symbol; });
  Value Made;
  if (OneSlot &&
      is_contained({Kind::Pointer, Kind::Owner, Kind::Script}, Type)) {
    const Object *&Pointee = Pointees[{First.Base, First.Path}];
    if (!Pointee)
      Pointee = allocate(Object::Outside, {});
    Made = Value::pointerTo(Pointee);
  } else {
    Made = unknown(Type, OneSlot ? bornOf(Place) : tick());
  }
  if (OneSlot && !Made.isUnknown())
    write(Place, Made);
  Made.Varies = V.Varies;
  return Made;
}

void Interpreter::assume(const Predicate &Fact, bool Holds) {
  Holds ^= Fact.Negated;
  Now.ChoseHost |= Fact.Is == Predicate::OnHost && Holds;
  const Value Old = read(Fact.Place);
  const auto *T = Old.as<Tensor>();
  if (Fact.Is == Predicate::IsDefined && !Holds) {
    write(Fact.Place, Value::empty());
  } else if (Fact.Is == Predicate::IsEmpty && Holds && Old.as<Record>()) {
    Record R = *Old.as<Record>();
    R.eraseElements();
    R.Length = 0;
    write(Fact.Place, Old.with(std::move(R)));
  } else if (T && Fact.Is == Predicate::HasType && Holds) {
    Tensor Typed = *T;
    Typed.Type = Fact.Type;
    Typed.TypeFrom = site(*Statement);
    write(Fact.Place, Old.with(std::move(Typed)));
  } else if (T && Fact.Is == Predicate::IsContiguous && Holds) {
    Tensor Dense = *T;
    Dense.Contiguous = Tri::Yes;
    write(Fact.Place, Old.with(std::move(Dense)));
  } else if (T && Fact.Is == Predicate::OnHost) {
    Tensor Placed = *T;
    Placed.Place = Holds ? Device::Host : Device::Accelerator;
    Placed.PlaceFrom = site(*Statement);
    write(Fact.Place, Old.with(std::move(Placed)));
  } else if (Fact.Is == Predicate::OnHost && Old.as<DeviceTag>()) {
    write(Fact.Place,
          Value::device(Holds ? Device::Host : Device::Accelerator));
  } else if (T && Fact.Is == Predicate::NeedsGrad && !Holds) {
    Tensor Plain = *T;
    Graphs::strip(Plain);
    write(Fact.Place, Old.with(std::move(Plain)));
  }
}

State Interpreter::branch(const Node &Condition) {
  if (Condition.Code == Op::Not) {
    State Other = branch(Condition[0]);
    return std::exchange(Now, std::move(Other));
  }
  // What is left of `__builtin_expect`, as in TORCH_CHECK.
  if (Condition.Code == Op::Binary && Condition.Name == "!=" &&
      Condition[1].Code == Op::Int && !Condition[1].Number &&
      is_contained({Op::Not, Op::And, Op::Or}, Condition[0].Code))
    return branch(Condition[0]);
  if (Condition.Code == Op::And) {
    State False = branch(Condition[0]);
    False.absorb(branch(Condition[1]), Join);
    return False;
  }
  if (Condition.Code == Op::Or) {
    State False = branch(Condition[0]);
    State True = std::exchange(Now, std::move(False));
    False = branch(Condition[1]);
    Now.absorb(std::move(True), Join);
    return False;
  }
  if (Condition.Code == Op::Guard && Now.Live) {
    State False = branch(Condition[0]);
    const auto Known = Frames.back().Guards.find(Condition.Number);
    if (Known != Frames.back().Guards.end())
      (Known->second ? False : Now) = {};
    return False;
  }

  const Value Outcome = evaluate(Condition);
  if (const std::optional<int64_t> Known = Outcome.constant())
    return *Known ? State() : std::exchange(Now, {});
  Steps += Now.size() / 16;
  LastBranch = tick();
  State Other = Now;
  if (const auto *Fact = Outcome.as<Predicate>())
    for (const bool Holds : {true, false}) {
      assume(*Fact, Holds);
      std::swap(Now, Other);
    }
  return Other;
}

static std::optional<int64_t> fold(StringRef Operator, int64_t A, int64_t B) {
  using Result = std::optional<int64_t>;
  const bool Divides = B > 0;
  return StringSwitch<Result>(Operator)
      .Case("+", checkedAdd(A, B))
      .Case("-", checkedSub(A, B))
      .Case("*", checkedMul(A, B))
      .Case("/", Divides ? Result(A / B) : std::nullopt)
      .Case("%", Divides ? Result(A % B) : std::nullopt)
      .Case("<<",
            B >= 0 && B < 62 ? checkedMul(A, int64_t(1) << B) : std::nullopt)
      .Case("&", A & B)
      .Case("|", A | B)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("<", A < B)
      .Case("<=", A <= B)
      .Case(">", A > B)
      .Case(">=", A >= B)
      .Default(std::nullopt);
}

/// Keeps one symbol through sums and constant factors, so that the length of
/// `slice(0, i * 8, (i + 1) * 8)` is known.
static Value arithmetic(StringRef Operator, Number A, Number B) {
  if (!A.Symbol && !B.Symbol) {
    const std::optional<int64_t> Folded = fold(Operator, A.Offset, B.Offset);
    return Folded ? Value::integer(*Folded) : Value();
  }
  std::optional<int64_t> Scale;
  if (Operator == "*" && !(A.Symbol && B.Symbol))
    Scale = A.Symbol ? checkedMul(A.Scale, B.Offset)
                     : checkedMul(B.Scale, A.Offset);
  else if ((Operator == "+" || Operator == "-") &&
           (!A.Symbol || !B.Symbol || A.Symbol == B.Symbol))
    Scale = fold(Operator, A.Scale, B.Scale);
  const std::optional<int64_t> Offset = fold(Operator, A.Offset, B.Offset);
  if (!Scale || !Offset)
    return {};
  const Number &Variable = A.Symbol ? A : B;
  return *Scale ? Value::of(
                      Number{Variable.Symbol, *Scale, *Offset, Variable.Loop})
                : Value::integer(*Offset);
}

static Value equality(const Value &A, const Value &B, bool Negated) {
  if (A.as<Text>() && B.as<Text>())
    return Value::integer((A.as<Text>()->Chars == B.as<Text>()->Chars) !=
                          Negated);
  // `!!x` and `bool(x)` around a predicate.
  if (const auto *Fact = A.as<Predicate>(); Fact && B.constant() == 0) {
    Predicate Same = *Fact;
    Same.Negated ^= !Negated;
    return Value::of(std::move(Same));
  }
  if (const auto *X = A.as<DeviceTag>(), *Y = B.as<DeviceTag>(); X && Y) {
    const auto IsFixed = [](const DeviceTag *D) {
      return D->Place == Device::Host || D->Place == Device::Accelerator;
    };
    if (!IsFixed(Y))
      std::swap(X, Y);
    if (!IsFixed(Y) ||
        (X->Place == Device::Accelerator && Y->Place == X->Place))
      return {};
    if (IsFixed(X))
      return Value::integer((X->Place == Y->Place) != Negated);
    return Value::of(Predicate{Predicate::OnHost, X->Of, DType::Unknown,
                               (Y->Place != Device::Host) != Negated});
  }
  const auto *Left = A.as<TypeTag>(), *Right = B.as<TypeTag>();
  if (!Left || !Right)
    return {};
  if (Right->Type == DType::Unknown)
    std::swap(Left, Right);
  if (Right->Type == DType::Unknown)
    return {};
  if (Left->Type != DType::Unknown)
    return Value::integer((Left->Type == Right->Type) != Negated);
  return Value::of(
      Predicate{Predicate::HasType, Left->Of, Right->Type, Negated});
}

Value Interpreter::binary(const Node &E) {
  const Value A = evaluate(E[0]);
  const Value B = evaluate(E[1]);
  Value Result;
  if (A.as<Number>() && B.as<Number>())
    Result = arithmetic(E.Name, *A.as<Number>(), *B.as<Number>());
  else if (E.Name == "==" || E.Name == "!=")
    Result = equality(A, B, E.Name == "!=");
  if (Result.isUnknown() && E.Type == Kind::Int)
    Result = symbol();
  Kernels.noteArithmetic(E, A, B, Result);
  return Result;
}

Value Interpreter::aggregate(const Node &E) {
  Record R;
  R.Is = E.Code == Op::Closure ? Kind::Function : E.Type;
  R.Class = resolve(E.Name);
  if (R.Is == Kind::List)
    R.Length = E.Number;
  for (const auto [I, Part] : enumerate(E.Children)) {
    Value V = settle(evaluate(*Part));
    if (E.Code == Op::Closure)
      V = Storages.keep(V, PinnedView::Captured, E);
    R.set(Part->Label.empty() ? Key::index(I) : Key::field(Part->Label), V);
  }
  return Value::of(std::move(R));
}

Value Interpreter::global(const Node &E) {
  const ir::Symbol *Variable = resolve(E.Name);
  const Object *&Known =
      Variable ? Globals[Variable->Decl] : ForeignGlobals[E.Name];
  const bool Fresh = !Known || !Now.find(Known);
  if (!Known)
    Known = allocate(Object::Global, {}, Variable ? Variable->Decl : nullptr);
  const Object *O = Known;
  if (!Fresh)
    return Value::pointerTo(O);
  Now.set(O, {});
  if (Variable && Variable->body() &&
      (Variable->is(ir::Constant) || StartsInitialised(*Variable))) {
    // The initialiser ran before any loop or guard.
    const SaveAndRestore NoLoops(Loops, {});
    const Tri Mode = std::exchange(Now.GradMode, Tri::Yes);
    const DType Default = std::exchange(Now.DefaultType, DType::Float32);
    inFrame(*Variable, {}, [&](Frame &) { execute(*Variable->body()); });
    Now.GradMode = Mode;
    Now.DefaultType = Default;
  }
  return Value::pointerTo(O);
}

Call Interpreter::operands(const Node &E, size_t From) {
  Call C{E, E.Name, {}};
  for (const Node *Arg : E.Children.drop_front(From)) {
    Operand &O = C.Args.emplace_back(Operand{Arg, {}, {}});
    if (Arg->Code != Op::Load) {
      O.Val = evaluate(*Arg);
      continue;
    }
    O.Place = evaluate((*Arg)[0]);
    O.Val = load(O.Place, Arg->Type);
    if (Arg->Type == Kind::Tensor)
      O.Val.From = Arg;
  }
  return C;
}

Value Interpreter::compute(const Node &E) {
  Frame &F = Frames.back();
  switch (E.Code) {
  case Op::Empty:
    return Value::empty();
  case Op::Int:
    return Value::integer(E.Number);
  case Op::Text:
    return Value::of(Text{E.Name});
  case Op::DType:
    return Value::of(TypeTag{E.Element});
  case Op::Device:
    return Value::device(E.Name == "CPU" ? Device::Host : Device::Accelerator);
  case Op::Erase: {
    Value Typed = evaluate(E[0]);
    if (!Typed.as<Pointer>() || E.Element == DType::Unknown)
      return Typed;
    Pointer Erased = *Typed.as<Pointer>();
    Erased.Element = E.Element;
    return Typed.with(std::move(Erased));
  }
  case Op::Narrow:
    return Kernels.narrow(E, evaluate(E[0]));
  case Op::Launch: {
    const Call C = operands(E);
    if (Now.Live)
      Kernels.launch(C);
    return {};
  }
  case Op::Binary:
    return binary(E);
  case Op::Not: {
    const Value Operand = evaluate(E[0]);
    return Operand.constant() ? Value::integer(!*Operand.constant())
                              : equality(Operand, Value::integer(0), false);
  }
  case Op::Guard:
    if (const auto Known = F.Guards.find(E.Number); Known != F.Guards.end())
      return Value::integer(Known->second);
    return evaluate(E[0]);
  case Op::And:
  case Op::Or: {
    State False = branch(E);
    const Value Result =
        Now.Live == False.Live ? Value() : Value::integer(Now.Live);
    Now.absorb(std::move(False), Join);
    return Result;
  }
  case Op::Choose: {
    State Other = branch(E[0]);
    Value Result = Value::empty();
    for (const unsigned Arm : {1, 2}) {
      const Value V = evaluate(E[Arm]);
      if (Now.Live)
        Result = Join(Result, V);
      std::swap(Now, Other);
    }
    Now.absorb(std::move(Other), Join);
    return Result;
  }
  case Op::Aggregate:
  case Op::Closure:
    return aggregate(E);
  case Op::Load:
    return load(evaluate(E[0]), E.Type);
  case Op::Take: {
    const Value Place = evaluate(E[0]);
    const Value V = load(Place, E.Type);
    Histories.cut(V, /*ByDetaching=*/false);
    Borrowers.moved(Place);
    write(Place, Value::empty());
    return V;
  }
  case Op::Declare: {
    const Value Place = own(Object::Local, {}, &E, /*InBlock=*/true);
    F.Slots[E.Number] = Place.as<Pointer>()->Targets[0].Base;
    return Place;
  }
  case Op::Local:
    return F.Slots[E.Number] ? Value::pointerTo(F.Slots[E.Number]) : Value();
  case Op::Global:
    return global(E);
  case Op::Static: {
    const ir::Symbol *Variable = resolve(E.Name);
    const Object *O = Variable ? Globals.lookup(Variable->Decl) : nullptr;
    return O && Now.find(O) ? Value() : evaluate(E[0]);
  }
  case Op::This:
    return F.This;
  case Op::Field:
    return step(evaluate(E[0]),
                E.Name.empty() ? Key::index(E.Number) : Key::field(E.Name));
  case Op::Temporary:
    return own(Object::Temporary, E.size() ? evaluate(E[0]) : Value(), nullptr,
               E.is(ir::Extended));
  case Op::New:
    return Value::pointerTo(allocate(Object::Heap, {}));
  case Op::Assign:
    return assign(E);
  case Op::Accumulate:
    return accumulate(E);
  case Op::Change:
    for (const Node *Target : E.Children) {
      const Value Place = evaluate(*Target);
      Pointers.touch(Place);
      write(Place, {});
    }
    return {};
  case Op::Construct:
    return constructor(E);
  case Op::Call:
    return call(E);
  case Op::Apply: {
    const Call C = operands(E);
    const ir::Symbol *Forward = resolve(E.Name);
    return Forward ? applyFunction(*Forward, C.Args, E) : opaque(C);
  }
  case Op::Library:
  case Op::Make: {
    Call C = operands(E);
    return !Now.Live            ? Value()
           : E.Code == Op::Make ? makeObject(*this, C)
                                : callLibrary(*this, C);
  }
  case Op::Stop:
    Now = {};
    return {};
  case Op::Block:
    execute(E);
    return {};
  case Op::Sequence:
  case Op::Unknown: {
    Value Last;
    for (const Node *Part : E.Children) {
      Last = evaluate(*Part);
      if (E.Code == Op::Unknown && Part->Code != Op::Change &&
          Part->Type == Kind::Tensor)
        escape(Last);
    }
    return E.Code == Op::Sequence ? Last : unknown(E.Type, tick());
  }
  default:
    return {};
  }
}

Value Interpreter::evaluate(const Node &E) {
  if (!Now.Live)
    return {};
  ++Steps;
  Value V = compute(E);
  if (E.Type == Kind::Tensor && E.Where.Line && V.as<Tensor>())
    V.From = &E;
  return V;
}

} // namespace torchtidy::analysis
