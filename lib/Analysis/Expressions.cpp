//===- Expressions.cpp - Interpreting expressions -------------------------===//

#include "DeviceFlags.h"
#include "Library.h"
#include "libtorch-tidy/Model/Names.h"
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
    return Value::device(E.Name == names::HostDevice ? Device::Host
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
    return Kernels.narrow(E, evaluate(E[0]));
  case Op::Launch: {
    const Call C = operands(E);
    if (Now.Live)
      Kernels.launch(C);
    return {};
  }
  case Op::Binary:
    return binary(E);
  case Op::Not:
    return negation(E);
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
      Value V;
      runArm(E, Arm, [&] { V = evaluate(E[Arm]); });
      if (isSplitOn(E[0]))
        V = chosenByFlag(V, {});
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
