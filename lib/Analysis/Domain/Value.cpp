//===- Value.cpp - Abstract values ----------------------------------------===//

#include "Analysis/Domain/Value.h"

using namespace llvm;

namespace torchtidy::analysis {

Value Value::empty() {
  static thread_local const Value Shared = of(Empty{});
  return Shared;
}
Value Value::device(Device Place) { return of(DeviceTag{Place}); }
Value Value::pointerTo(const Object *O) { return pointerTo(Address{O, {}}); }

Value Value::pointerTo(Address Target) {
  Pointer P;
  P.Targets.push_back(std::move(Target));
  return of(std::move(P));
}

Condition Condition::negation() const {
  Condition Opposite = *this;
  std::swap(Opposite.IfTrue, Opposite.IfFalse);
  Opposite.Negated = !Negated;
  return Opposite;
}

template <class Slots> static auto position(Slots &In, const Key &K) {
  return partition_point(In, [&](const auto &S) { return S.first < K; });
}

const Value *Record::find(const Key &K) const {
  const auto It = position(Slots, K);
  return It != Slots.end() && It->first == K ? &It->second : nullptr;
}

Value Record::field(StringRef FieldName) const {
  const Value *Found = find(Key::field(FieldName));
  return Found ? *Found : Value();
}

void Record::set(const Key &K, Value V) {
  const auto It = position(Slots, K);
  if (It != Slots.end() && It->first == K)
    It->second = std::move(V);
  else
    Slots.emplace(It, K, std::move(V));
}

void Record::eraseElements() {
  erase_if(Slots, [](const auto &S) { return S.first.isElement(); });
  Open = false;
}

Value rewriteTensors(const Value &V, TensorRewriter Rewrite) {
  if (!V.hasTensors())
    return V;
  if (const auto *T = V.as<Tensor>()) {
    std::optional<Tensor> New = Rewrite(*T, V);
    return New ? V.with(std::move(*New)) : V;
  }
  const Record &R = *V.as<Record>();
  std::optional<Record> Copy;
  for (const auto [I, Slot] : enumerate(R.Slots)) {
    if (!Slot.second.hasTensors())
      continue;
    Value New = rewriteTensors(Slot.second, Rewrite);
    if (New.sameAs(Slot.second))
      continue;
    if (!Copy)
      Copy = R;
    Copy->Slots[I].second = std::move(New);
  }
  return Copy ? V.with(std::move(*Copy)) : V;
}

void visitTensors(const Value &V,
                  function_ref<void(const Tensor &, const Value &)> Visit) {
  if (const auto *T = V.as<Tensor>())
    Visit(*T, V);
  else if (V.hasTensors())
    for (const auto &Slot : V.as<Record>()->Slots)
      visitTensors(Slot.second, Visit);
}

Value anyLike(const Value &V) {
  return rewriteTensors(
      V, [](const Tensor &T, const Value &) -> std::optional<Tensor> {
        if (!T.shapeName())
          return std::nullopt;
        Tensor Any = T;
        Any.Identity = Any.ShapeName = 0;
        return Any;
      });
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

const Address *onlyTarget(const Value &Place) {
  const auto *P = Place.as<Pointer>();
  return P && P->Targets.size() == 1 ? &P->Targets[0] : nullptr;
}

Id bornOf(const Value &Place) {
  Id Oldest = ~Id();
  if (const auto *P = Place.as<Pointer>())
    for (const Address &A : P->Targets)
      Oldest = std::min(Oldest, A.Base->Born);
  return Oldest;
}

} // namespace torchtidy::analysis
