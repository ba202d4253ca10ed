//===- Optimizers.cpp - Optimizers and their steps ------------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

static constexpr StringLiteral Identity = "$optimizer";

Optimizer &Machine::newOptimizer() const {
  const Id Self = tick();
  return Optimizers[Self] = {Self};
}

const Optimizer *Machine::optimizerAt(const Value &Place) const {
  if (const auto Made = read(step(Place, Key::field(Identity))).constant())
    return &Optimizers[*Made];
  const Address *At = onlyTarget(Place);
  if (!At || !all_of(At->Path, std::mem_fn(&Key::isFixed)))
    return nullptr;
  Id &Found = OptimizersByAddress[{At->Base, At->Path}];
  if (!Found)
    Found = newOptimizer().Identity;
  return &Optimizers[Found];
}

Value makeOptimizer(Machine &I, const Call &C) {
  Optimizer &New = I.newOptimizer();
  New.Made = I.site(C.At);
  New.Class = C.Name;
  bool Whole = true;
  for (const Value &Parameter : C.leading(1).tensors()) {
    const Tensor &T = tensorOf(Parameter);
    I.OnLibrary.Kept(T);
    Whole &= T.Attachment == Graph::Leaf;
    unite(New.Owners, T.Owners.empty() ? T.Handles : T.Owners);
  }
  if (!Whole)
    New.Owners.clear();
  I.OnLibrary.OptimizerMade(C, New);

  Record R;
  R.Is = Kind::Optimizer;
  R.Name = C.Name;
  R.set(Key::field(Identity), Value::integer(New.Identity));
  return Value::of(std::move(R));
}

std::optional<Value> actOnOptimizer(Machine &I, const Call &C, Action Does) {
  if (Does == Action::Optimised)
    return yieldPlace(I, C,
                      step(Value::pointerTo(I.allocate(Object::Outside, {})),
                           Key::field(OptimisedTensors)));
  if (Does != Action::Step && Does != Action::ZeroGrad)
    return std::nullopt;
  const Value Place = C[0].as<Pointer>() ? C[0] : I.placeOf(C.Args[0]);
  const Optimizer *Self =
      C.At.On == Kind::Optimizer ? I.optimizerAt(Place) : nullptr;
  if (Does == Action::ZeroGrad) {
    I.OnLibrary.Cleared(Self, Self ? Self->Owners
                              : C.At.On == Kind::Module
                                  ? identitiesBelow(I, Place)
                                  : IdSet());
    return Value();
  }
  if (C[1].as<Record>())
    I.iterate({}, [&] {
      I.scoped([&] { I.invoke(C.Args[1], {}, C.At); });
      return true;
    });
  if (Self && I.Now.Live) {
    I.learn(Self->Owners);
    I.OnLibrary.Stepped(C, *Self);
  }
  return Value();
}

} // namespace torchtidy::analysis
