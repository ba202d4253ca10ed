//===- State.cpp - The program's memory at one point ----------------------===//

#include "State.h"

using namespace llvm;

namespace torchtidy::analysis {

template <class Entries> static auto position(Entries &In, const Object *O) {
  return partition_point(
      In, [&](const auto &E) { return E.first->Serial < O->Serial; });
}

const Value *State::find(const Object *O) const {
  const auto It = position(Objects, O);
  return It != Objects.end() && It->first == O ? &It->second : nullptr;
}

void State::set(const Object *O, Value V) {
  const auto It = position(Objects, O);
  if (It != Objects.end() && It->first == O)
    It->second = std::move(V);
  else
    Objects.emplace(It, O, std::move(V));
}

void State::erase(const Object *O) {
  const auto It = position(Objects, O);
  if (It != Objects.end() && It->first == O)
    Objects.erase(It);
}

void State::absorb(State Other, const Joiner &Join) {
  if (!Other.Live)
    return;
  if (!Live) {
    *this = std::move(Other);
    return;
  }
  GradMode = join(GradMode, Other.GradMode);
  if (DefaultType != Other.DefaultType)
    DefaultType = DType::Unknown;
  Inference |= Other.Inference;
  Retyped |= Other.Retyped;
  DeviceSet |= Other.DeviceSet;
  ChoseHost &= Other.ChoseHost;
  StayedOnHost &= Other.StayedOnHost;
  for (const Switch *S : Other.Switches)
    if (!is_contained(Switches, S))
      Switches.push_back(S);
  unite(Frozen, Other.Frozen);
  size_t I = 0;
  for (auto &[O, V] : Other.Objects) {
    while (I < Objects.size() && Objects[I].first->Serial < O->Serial)
      ++I;
    if (I == Objects.size() || Objects[I].first != O)
      Objects.emplace(Objects.begin() + I, O, std::move(V));
    else if (!Objects[I].second.sameAs(V))
      Objects[I].second = Join(Objects[I].second, V);
  }
}

Value State::read(const Value &Place, const Joiner &Join) const {
  const auto *P = Place.as<Pointer>();
  if (!P)
    return {};
  Value Result = Value::empty();
  for (const Address &Target : P->Targets) {
    const Value *Whole = find(Target.Base);
    Value V = Whole ? *Whole : Value();
    for (const Key &K : Target.Path)
      V = Join.part(V, K);
    Result = Join(Result, V);
  }
  Result.Varies = std::max(Result.Varies, Place.Varies);
  return Result;
}

void State::write(const Value &Place, const Joiner &Join,
                  function_ref<Value(const Value &)> Change) {
  const auto *P = Place.as<Pointer>();
  if (!P)
    return;
  for (const Address &Target : P->Targets) {
    const Value *Whole = find(Target.Base);
    // A local that is missing has gone out of scope.
    if (Whole || Target.Base->Life >= Object::Global)
      set(Target.Base,
          Join.update(Whole ? *Whole : Value(), Target.Path, Change));
  }
}

void State::rewrite(TensorRewriter Rewrite) {
  for (auto &[O, V] : Objects)
    if (V.as<Tensor>() || V.as<Record>())
      V = rewriteTensors(V, Rewrite);
}

void State::revise(const State &Earlier,
                   function_ref<Value(const Value &, const Value &)> Revise) {
  for (auto &[O, V] : Objects) {
    const Value *Was = Earlier.find(O);
    V = Revise(V, Was ? *Was : Value());
  }
}

/// Visits values inside one another, and hands over the pointers among them.
static void walkInside(const Value &V, State::Visitor Visit,
                       function_ref<void(const Address &)> Follow) {
  Visit(V);
  if (const auto *R = V.as<Record>())
    for (const auto &Slot : R->Slots)
      walkInside(Slot.second, Visit, Follow);
  else if (const auto *P = V.as<Pointer>())
    for_each(P->Targets, Follow);
}

void State::walk(const Value &V, const Joiner &Join, Visitor Visit) const {
  SmallVector<Address> Reached;
  const auto Follow = [&](const Address &A) {
    if (!is_contained(Reached, A))
      Reached.push_back(A);
  };
  walkInside(V, Visit, Follow);
  for (size_t I = 0; I < Reached.size(); ++I)
    walkInside(read(Value::of(Pointer{{Reached[I]}}), Join), Visit, Follow);
}

void State::walkObjects(function_ref<bool(const Object &)> Filter,
                        Visitor Visit) const {
  SmallVector<const Value *> Pending;
  SmallDenseSet<const Object *> Reached;
  for (const auto &[O, V] : Objects)
    if (O->Life != Object::Heap && Filter(*O))
      Pending.push_back(&V);
  while (!Pending.empty())
    walkInside(*Pending.pop_back_val(), Visit, [&](const Address &A) {
      if (A.Base->Life == Object::Heap && Reached.insert(A.Base).second)
        if (const Value *Contents = find(A.Base))
          Pending.push_back(Contents);
    });
}

void State::walkEverything(Visitor Visit) const {
  for (const auto &[O, V] : Objects)
    walkInside(V, Visit, [](const Address &) {});
}

Value step(const Value &Place, const Key &K) {
  const auto *P = Place.as<Pointer>();
  if (!P)
    return {};
  Pointer Inner = *P;
  for (Address &Target : Inner.Targets)
    Target.Path.push_back(K);
  return Place.with(std::move(Inner));
}

} // namespace torchtidy::analysis
