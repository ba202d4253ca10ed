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
  const auto IsOfThread = [](const Switch *S) { return S->Modules.empty(); };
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
  if (!C[0].as<Pointer>() || (Callable && !Callable->Val.as<Record>()) ||
      (C.Args.size() > 4 && Does != Action::CopySome))
    return I.opaque(C);
  Value Total = C[2];
  I.iterate({}, [&] {
    I.scoped([&] {
      const Value Place = advance(I, C[0]);
      SmallVector<Operand, 2> Args{{nullptr, I.read(Place), Place}};
      if (Does == Action::Fold)
        Args.insert(Args.begin(), {nullptr, Total, {}});
      Value Result = Args.back().Val;
      if (const auto *Test = C.Args.back().Val.as<Record>();
          Does == Action::CopySome && Test && Test->Class)
        I.invoke(C.Args.back(), Args, C.At);
      if (Callable)
        Result = I.invoke(*Callable, Args, C.At).value_or(Value());
      else if (Does == Action::Fold && Total.as<Tensor>())
        Result = applyOperator(I, {C.At, names::Add, {Args[0], Args[1]}},
                               *I.M.op(names::Add));
      if ((Does == Action::Transform || Does == Action::CopySome) && I.Now.Live)
        I.store(advance(I, C[2]), Result, C.At);
      Total = Result;
    });
    return true;
  });
  return Does == Action::Fold && Total.as<Tensor>() ? Total : Value();
}

std::optional<Value> actOnCallable(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Invoke:
    if (const std::optional<Value> Result = I.invoke(C.Args[0], C.rest(), C.At))
      return yieldValue(I, C, *Result);
    return I.opaque({C.At, C.Name, SmallVector<Operand, 4>(C.rest())});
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
