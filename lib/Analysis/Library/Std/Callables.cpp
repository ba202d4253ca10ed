//===- Callables.cpp - Threads, and algorithms that call back -------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// A new thread starts with grad mode on, whatever its parent's.
static Value spawn(Machine &I, const Call &C) {
  const auto *Callable =
      find_if(C.Args, [](const Operand &O) { return O.Val.as<Record>(); });
  if (Callable == C.Args.end())
    return I.opaque(C);
  // It runs on the thread that asks for its result, and perhaps much later.
  if (Callable != C.Args.begin() && C[0].constant() == names::DeferredLaunch)
    return I.opaque(C);
  const Tri Mode = std::exchange(I.Now.GradMode, Tri::Yes);
  const auto Switches = I.Now.Switches;
  const bool Inference = std::exchange(I.Now.Inference, false);
  State NotFinished = I.Now;
  const std::optional<Value> Result =
      I.invoke(*Callable, {Callable + 1, C.Args.end()}, C.At);
  if (!I.Now.Live)
    I.Now = std::move(NotFinished);
  I.Now.GradMode = Mode;
  // A module's mode is the same in all threads.
  const auto IsOfThread = std::mem_fn(&Switch::isOfGradMode);
  erase_if(I.Now.Switches, IsOfThread);
  copy_if(Switches, std::back_inserter(I.Now.Switches), IsOfThread);
  sort(I.Now.Switches,
       [](const Switch *A, const Switch *B) { return A->Born < B->Born; });
  I.Now.Inference = Inference;
  return Result ? *Result : I.opaque(C);
}

/// std::for_each, transform, accumulate and the forms of copy.
static Value overRange(Machine &I, const Call &C, Action Does) {
  const Operand *Callable = &C.Args.back();
  if (Callable->kind() == Kind::Pointer || Does == Action::CopySome ||
      (Does == Action::Fold && C.Args.size() < 4))
    Callable = nullptr;
  if (!C[0].as<Pointer>() ||
      (Callable && !Callable->Val.as<Record>() && Does != Action::Transform) ||
      (C.Args.size() > 4 && Does != Action::CopySome))
    return I.opaque(C);
  const Value Total = I.temporary(C[2]);
  I.iterate({}, [&] {
    I.scoped([&] {
      const Value Place = advance(I, C[0]);
      SmallVector<Operand, 4> Args{{nullptr, I.read(Place), Place}};
      if (Does == Action::Fold)
        Args.insert(Args.begin(), {nullptr, I.read(Total), {}});
      Value Result = Args.back().Val;
      if (const auto *Test = C.Args.back().Val.as<Record>();
          Does == Action::CopySome && Test && Test->Class)
        I.invoke(C.Args.back(), Args, C.At);
      const Call Each{C.At, C.Name, Args};
      if (const std::optional<Value> Given =
              Callable ? callValue(I, *Callable, Each) : std::nullopt) {
        Result = *Given;
      } else if (Callable) {
        I.escape(std::exchange(Result, {}));
      } else if (Does == Action::Fold && Args[0].Val.as<Tensor>()) {
        Result = applyOperator(I, {C.At, names::Add, {Args[0], Args[1]}},
                               *I.M.op(names::Add));
      }
      if ((Does == Action::Transform || Does == Action::CopySome) && I.Now.Live)
        I.store(advance(I, C[2]), Result, C.At);
      // Without a callback, the range holds every graph already.
      if (Does == Action::Fold && Callable && I.Now.Live)
        I.store(Total, Result, C.At);
      else
        I.write(Total, Result);
    });
    return true;
  });
  const Value Result = I.read(Total);
  return Does == Action::Fold && Result.as<Tensor>() ? Result : Value();
}

/// std::generate and generate_n.
static Value generate(Machine &I, const Call &C) {
  if (!C[0].as<Pointer>() || C.Args.size() != 3 || !C[2].as<Record>())
    return I.opaque(C);
  Loop Each;
  Each.Trips = C[1].constant();
  I.iterate(Each, [&] {
    I.scoped([&] {
      const Value Made = I.invoke(C.Args[2], {}, C.At).value_or(Value());
      if (I.Now.Live)
        I.store(advance(I, C[0]), Made, C.At);
    });
    return true;
  });
  return {};
}

static Value invokeWithTuple(Machine &I, const Call &C) {
  const auto Parts = C[1].as<Record>() ? elementsOf(C[1]) : std::nullopt;
  if (!Parts)
    return I.opaque(C);
  const Value Tuple = I.placeOf(C.Args[1]);
  SmallVector<Operand> Args;
  for (const auto [N, Part] : enumerate(*Parts))
    Args.push_back({nullptr, Part, step(Tuple, Key::index(N))});
  // A tuple of references has copies here, which a callee would write to.
  if (const ir::Node &Made = *C.Args[1].At; Made.Code == ir::Op::Library)
    for (const ir::Node *Part : Made.Children)
      if (Part->Code == ir::Op::Load && Part->is(ir::Mutable) &&
          !Part->Text.empty() &&
          is_contained({ir::Op::Local, ir::Op::Field}, (*Part)[0].Code))
        I.forget(I.evaluate((*Part)[0]));
  const std::optional<Value> Result = C.Args[1].At->Code == ir::Op::Load
                                          ? I.invoke(C.Args[0], Args, C.At)
                                          : std::nullopt;
  return Result ? yieldValue(I, C, *Result) : I.opaque(C);
}

std::optional<Value> callValue(Machine &I, const Operand &Callable,
                               const Call &With) {
  const auto *Name = Callable.Val.as<Text>();
  if (!Name)
    return I.invoke(Callable, With.Args, With.At);
  // Other operators have arguments that only their names would explain.
  const Operator *Row = I.M.op(Name->Chars);
  if (!Row ||
      !(I.M.has(Name->Chars, Trait::Pointwise) ||
        I.M.has(Name->Chars, Trait::KeepsValues)) ||
      With.Args.size() != 1 || Row->Shape != ShapeRule::Same ||
      !With[0].as<Tensor>())
    return std::nullopt;
  I.On.Used(With[0], With.At, With.Args);
  return applyOperator(I, {With.At, Name->Chars, With.Args}, *Row);
}

std::optional<Value> actOnCallable(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Invoke: {
    if (C[0].as<Pointer>() && isModule(I, C[0]) && C.At.Type == Kind::Tensor)
      return actOnModule(I, C, Action::Forward);
    const Call With{C.At, C.Name, SmallVector<Operand, 4>(C.rest())};
    const std::optional<Value> Result = callValue(I, C.Args[0], With);
    return Result ? yieldValue(I, C, *Result) : I.opaque(With);
  }
  case Action::InvokeWithTuple:
    return invokeWithTuple(I, C);
  case Action::BindArguments: {
    Value Parts =
        makeList(to_vector(map_range(C.Args,
                                     [](const Operand &O) {
                                       return Interpreter::settle(O.Val);
                                     })),
                 Kind::Tuple);
    Parts.From = &C.At;
    Record Bound{Kind::Function};
    Bound.set(Key::field(BoundCall), Parts);
    return Value::of(std::move(Bound));
  }
  case Action::Generate:
    return generate(I, C);
  case Action::Defer: {
    if (!C[0].as<Record>())
      return I.opaque(C);
    Record Guard{Kind::Scope};
    Guard.set(Key::field(DeferredCall), C[0]);
    return Value::of(std::move(Guard));
  }
  case Action::Spawn:
    return spawn(I, C);
  case Action::ForEach:
  case Action::Transform:
  case Action::CopySome:
  case Action::Fold:
    return overRange(I, C, Does);
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
