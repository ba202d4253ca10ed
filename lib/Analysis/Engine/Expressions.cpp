//===- Expressions.cpp - Interpreting expressions -------------------------===//

#include "Analysis/Engine/DeviceFlags.h"
#include "Analysis/Engine/Interpreter.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

Value Interpreter::amount() {
  return Value::of(Number(Numbers.fresh(Quantity::Computed)));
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

Tensor Interpreter::newTensor() const {
  Tensor T;
  T.Identity = T.Born = tick();
  T.Handles = T.Bases = {T.Born};
  T.Attachment = Graph::None;
  return T;
}

Value Interpreter::unknown(Kind Type, Id Born) {
  switch (Type) {
  case Kind::Int:
  case Kind::Real:
  case Kind::String:
    return Value::of(Number(Numbers.fresh(Quantity::Given)));
  case Kind::Device:
    return Value::of(DeviceTag{Device::Either, tick()});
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

void Interpreter::touch(const Value &Place, bool Updates) const {
  if (const auto *Data = Place.as<RawData>())
    On.Touched(*Data, Updates);
}

Value Interpreter::load(const Value &Place, Kind Type) {
  touch(Place);
  const Value V = read(Place);
  if (!V.isUnknown()) {
    Value Loaded = refine(V);
    if (Type == Kind::Tensor || Type == Kind::Int)
      On.Loaded(Loaded);
    return Loaded;
  }
  const auto *P = Place.as<Pointer>();
  // No path that is really taken reads a tensor through a null pointer.
  if (!P)
    return Place.isEmpty() && Type == Kind::Tensor ? Place : unknown(Type);
  // Every path must find the same object behind the same unknown pointer.
  const Address &First = P->Targets.front();
  const bool OneSlot = First.isOneSlot();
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
  if (const auto *T = Made.as<Tensor>())
    On.Assumed(Place, *T);
  if (OneSlot && !Made.isUnknown())
    write(Place, Made);
  Made.Varies = V.Varies;
  return Made;
}

Value Interpreter::aggregate(const Node &E) {
  Record R;
  R.Is = E.Code == Op::Closure ? Kind::Function : E.Type;
  R.Class = resolve(E.Name);
  if (R.Is == Kind::List)
    R.Length = E.Number;
  for (const auto [I, Part] : enumerate(E.Children)) {
    Value V = settle(evaluate(*Part));
    if (E.Code == Op::Closure) {
      On.Stored({Store::Captured, E, {}, {}, V});
      R.Borrows |= Part->Label != names::This &&
                   (Part->Type == Kind::Pointer ||
                    is_contained({Op::Local, Op::Field}, Part->Code));
    }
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
  // Unknown code can name it.
  if (!Variable || (isScalar(Variable->Decl->Type) &&
                    Variable->is(ir::InHeader) && !Variable->is(ir::Constant)))
    Exposed.push_back({O, {}});
  if (Variable && Variable->body() &&
      (Variable->is(ir::Constant) || Source.startsInitialised(*Variable))) {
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

Operand Interpreter::fetch(const Node &Load) {
  Operand O{&Load, {}, evaluate(Load[0])};
  O.Val = load(O.Place, Load.Type);
  On.Read(O);
  return O;
}

Operand Interpreter::operand(const Node &E) {
  if (E.Code != Op::Load)
    return {&E, evaluate(E), {}};
  Operand O = fetch(E);
  if (E.Type == Kind::Tensor)
    O.Val.From = &E;
  return O;
}

Call Interpreter::operands(const Node &E, size_t From) {
  Call C{E, E.Name, {}};
  for (const Node *Arg : E.Children.drop_front(From))
    C.Args.push_back(operand(*Arg));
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
    return Value::device(E.Name == names::NoDevice     ? Device::Unknown
                         : E.Name == names::HostDevice ? Device::Host
                                                       : Device::Accelerator);
  case Op::Erase: {
    Value Typed = evaluate(E[0]);
    if (!Typed.as<Pointer>() || E.Element == DType::Unknown)
      return Typed;
    Pointer Erased = *Typed.as<Pointer>();
    Erased.Element = E.Element;
    return Typed.with(std::move(Erased));
  }
  case Op::Narrow:
    return narrow(E, evaluate(E[0]));
  case Op::Launch: {
    const Call C = operands(E);
    if (Now.Live)
      On.Launched(C);
    return {};
  }
  case Op::Binary:
    return binary(E);
  case Op::Not:
    return negation(evaluate(E[0]));
  case Op::Guard:
    if (const auto Known = F.Guards.find(E.Number); Known != F.Guards.end())
      return Value::integer(Known->second);
    return evaluate(E[0]);
  case Op::And:
  case Op::Or:
    return logical(E);
  case Op::Choose: {
    Value Result = Value::empty();
    choose(E, [&](const Node &Arm) {
      if (answers())
        Reached.Statements.insert(&Arm);
      const Value V = evaluate(Arm);
      if (Now.Live)
        Result = Join(Result, isSplitOn(E[0]) ? chosenByFlag(V, {}) : V);
    });
    return Result;
  }
  case Op::Aggregate:
  case Op::Closure:
    return aggregate(E);
  case Op::Load:
    return fetch(E).Val;
  case Op::Take: {
    const Value Place = evaluate(E[0]);
    const Value V = load(Place, E.Type);
    On.Cut(V, /*ByDetaching=*/false);
    On.BufferChanged(Place, BufferChange::Moved, E, {});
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
  case Op::Update:
    return update(E);
  case Op::Change:
    for (const Node *Target : E.Children)
      write(evaluate(*Target), amount());
    return {};
  case Op::Construct:
    return constructor(E);
  case Op::Call:
    return call(E);
  case Op::Havoc: {
    const Call C = operands(E);
    return Now.Live ? opaque(C) : Value();
  }
  case Op::Apply: {
    const Call C = operands(E);
    const ir::Symbol *Forward = resolve(E.Name);
    return Forward ? applyFunction(*Forward, C.Args, E) : opaque(C);
  }
  case Op::Library:
  case Op::Make: {
    Call C = operands(E);
    return !Now.Live            ? Value()
           : E.Code == Op::Make ? makeObject(C)
                                : callLibrary(C);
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
    bool Literal = E.size() || E.is(ir::Constant);
    for (const Node *Part : E.Children) {
      const Operand Given = Part->Type == Kind::Pointer && Now.Live
                                ? operand(*Part)
                                : Operand{Part, evaluate(*Part), {}};
      // A conversion to `bool`.
      if (E.Code == Op::Unknown && E.Type == Kind::Bool && E.size() == 1 &&
          isNullParameter(Given))
        return Value::integer(0);
      Last = Given.Val;
      Literal &= Last.isLiteral();
      if (E.Code == Op::Unknown && Part->Type == Kind::Tensor)
        escape(Last);
    }
    if (E.Code == Op::Sequence ||
        (E.Type == Kind::Bool && E.size() == 1 && isGraphNode(Last)))
      return Last;
    // What is not followed is mostly arithmetic on real numbers.
    if (E.Type == Kind::Bool)
      return Value::of(Condition{{}, {}, /*OfAmounts=*/true});
    if (E.Type != Kind::Real)
      return E.Type == Kind::Int ? amount() : unknown(E.Type);
    Quantity &Real = Numbers.fresh(Quantity::Given);
    Real.Literal = Literal;
    return Value::of(Number(Real));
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
