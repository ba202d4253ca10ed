//===- Optimizers.cpp - Steps, and the clearing of gradients --------------===//

#include "Library.h"

using namespace llvm;

namespace torchtidy::analysis {

static constexpr StringLiteral Identity = "$optimizer";

void Optimizers::mayClear() { LastClear = I.tick(); }
void Optimizers::mayReload() { LastReload = I.tick(); }

void Optimizers::handOver(const Value &Place) {
  const Value Given = Place.as<Pointer>() ? I.read(Place) : Value();
  if (Given.as<Record>() && Given.as<Record>()->Is == Kind::Optimizer)
    if (const Id Self = identify(Place))
      All[Self].HandedOver = true;
}

void Optimizers::backward(const ir::Node &At) {
  LastBackward = I.site(At);
  BackwardAt = I.tick();
}

static bool hasMomentum(const Call &C) {
  const Operand *Defaults = C.operand("defaults");
  const auto *R = Defaults ? Defaults->Val.as<Record>() : nullptr;
  const Value *Momentum = R ? R->find(Key::field("momentum")) : nullptr;
  return Momentum && Momentum->constant() != 0 && Momentum->as<Number>();
}

Value Optimizers::make(const Call &C) {
  const Id Self = I.tick();
  Known &New = All[Self] = {I.site(C.At), C.Name};
  bool Whole = true, Varies = C[0].Varies;
  for (const Value &Parameter :
       Call{C.At, C.Name, {C.Args.begin(), C.Args.begin() + !C.Args.empty()}}
           .tensors()) {
    const Tensor &T = *Parameter.as<Tensor>();
    I.Pointers.share(T);
    I.Registry.exempt(Parameter);
    Whole &= T.Attachment == Graph::Leaf;
    Varies |= Parameter.Varies;
    unite(New.Owners, T.Owners.empty() ? T.Handles : T.Owners);
  }
  if (!Whole)
    New.Owners.clear();

  // A loop over a list of settings, or a condition, marks a new phase.
  const Id Before = std::exchange(Latest[&C.At], Self);
  const Loop *L = I.Loops.empty() ? nullptr : &I.Loops.back();
  if (L && L->Counts && L->Undecided == I.Undecided && Before > L->Start &&
      Before < L->Iteration && LastReload < L->Start && !Varies &&
      !New.Owners.empty() && All[Before].Owners == New.Owners &&
      All[Before].LastStep &&
      (I.M.has(C.Name, Trait::Stateful) || hasMomentum(C)))
    New.RebuiltIn = I.site(*L->At);

  Record R;
  R.Is = Kind::Optimizer;
  R.Name = C.Name;
  R.set(Key::field(Identity), Value::integer(Self));
  return Value::of(std::move(R));
}

/// Zero if `Place` may hold any of several optimizers.
Id Optimizers::identify(const Value &Place) {
  if (const auto Made =
          I.read(analysis::step(Place, Key::field(Identity))).constant())
    return *Made;
  const auto *P = Place.as<Pointer>();
  if (!P || P->Targets.size() != 1 ||
      !all_of(P->Targets[0].Path, std::mem_fn(&Key::isFixed)))
    return 0;
  Id &Found = ByAddress[{P->Targets[0].Base, P->Targets[0].Path}];
  return Found ? Found : Found = I.tick();
}

void Optimizers::step(Known &Optimizer, const Call &C) {
  const Id Before = std::exchange(Optimizer.LastStep, I.tick());
  const bool SameLine = std::exchange(Optimizer.StepsAt, &C.At) == &C.At;
  I.Passes.stepped(Optimizer.Owners.empty() ? nullptr : &Optimizer.Owners);
  if (I.Reports != Reporting::Everything)
    return;
  if (Optimizer.RebuiltIn)
    I.Seen.RebuiltOptimizers.add(
        {{Optimizer.Made}, Optimizer.RebuiltIn, {}, Optimizer.Class});
  // Callers that are not visible can clear an optimizer of their own.
  const bool Repeats = any_of(I.Loops, [&](const Loop &L) {
    return L.Start < Before &&
           (!L.IsCalls || (Optimizer.Made && !I.Incomplete && SameLine));
  });
  if (Repeats && !Optimizer.HandedOver &&
      BackwardAt > std::max(Before, I.CallStart) &&
      std::max(LastClear, Optimizer.LastClear) < Before)
    I.Seen.StaleSteps.add({{LastBackward}, I.site(C.At)});
}

std::optional<Value> Optimizers::act(const Call &C, Action Does) {
  if (Does != Action::Step && Does != Action::ZeroGrad)
    return std::nullopt;
  const Value Place = C[0].as<Pointer>() ? C[0] : I.placeOf(C.Args[0]);
  const Id Self = C.At.On == Kind::Optimizer ? identify(Place) : 0;
  if (Does == Action::Step) {
    if (C[1].as<Record>())
      I.iterate(std::nullopt, /*IsCalls=*/false, [&] {
        I.scoped([&] { I.invoke(C.Args[1], {}, C.At); });
        return true;
      });
    else if (C.Args.size() > 1 && C[1].isUnknown())
      mayClear();
    if (Self && I.Now.Live)
      step(All[Self], C);
    return Value();
  }
  // Only what was built in view is known not to share its parameters.
  const IdSet Cleared = Self                      ? All[Self].Owners
                        : C.At.On == Kind::Module ? identitiesBelow(I, Place)
                                                  : IdSet();
  const auto Apart = [&](const IdSet &Owners) {
    return !Owners.empty() && (Self || all_of(Owners, [&](Id One) {
                                 return I.Registry.isBuilt(One);
                               }));
  };
  if (!Self && !Apart(Cleared))
    mayClear();
  for (auto &[Other, Optimizer] : All)
    if (Other == Self || intersects(Optimizer.Owners, Cleared) ||
        (!Self && !Apart(Optimizer.Owners)))
      Optimizer.LastClear = I.tick();
  return Value();
}

} // namespace torchtidy::analysis
