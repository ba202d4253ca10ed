//===- Stores.cpp - Interpreting writes to memory -------------------------===//

#include "Analysis/Engine/Interpreter.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

Value Interpreter::settle(const Value &V) {
  if (const auto *Test = V.as<Condition>();
      Test && Test->Asks != Condition::None && !Test->Stored) {
    Condition Kept = *Test;
    Kept.Stored = true;
    return Value::of(std::move(Kept));
  }
  if (const auto *Where = V.as<DeviceTag>(); Where && Where->From)
    return Value::of(DeviceTag{Where->Place, Where->Identity});
  return V;
}

/// Three iterations say nothing of a number or size that changes in each.
Value Interpreter::widen(const Value &Old, const Value &New,
                         const Node &At) const {
  // A flag that is passed on is as certain as its source.
  if (New.as<Number>())
    return At.Code == Op::Assign &&
                   (At[1].Code == Op::Int ||
                    (At[1].Code == Op::Load && At[1].Type == Kind::Bool))
               ? New
               : Join(Old, New);
  const auto *Before = Old.as<Tensor>(), *After = New.as<Tensor>();
  if (!Before || !After || !Before->Sizes || !After->Sizes ||
      Before->Sizes == After->Sizes)
    return New;
  Tensor T = *After;
  T.Identity = T.ShapeName = 0;
  if (Before->Sizes->size() != After->Sizes->size()) {
    T.Sizes.reset();
    T.MayBeScalar = true;
    return Loops.back().IsCalls ? New : New.with(std::move(T));
  }
  for (auto [Length, Was] : zip(*T.Sizes, *Before->Sizes))
    if (Length != Was)
      Length = Length.constant() || Was.constant() || Length.isVariable() ||
                       Was.isVariable()
                   ? Size::variable()
                   : Size();
  return New.with(std::move(T));
}

void Interpreter::endGuards(const Value &V) {
  const auto *R = V.as<Record>();
  if (const auto *P = V.as<Pointer>();
      P && P->Targets[0].Base->Life == Object::Heap) {
    const Value Pointee = read(V);
    if (Pointee.as<Record>() && is_contained({Kind::Guard, Kind::DeviceGuard},
                                             Pointee.as<Record>()->Is))
      endGuards(Pointee);
  } else if (R && (R->Is == Kind::Guard || R->Is == Kind::DeviceGuard)) {
    endGuard(*R);
  } else if (R && R->Is == Kind::Record) {
    for (const auto &Slot : R->Slots)
      endGuards(Slot.second);
  }
}

void Interpreter::drop(const Value &Old, const Value &New, const Node &At) {
  bool Detached = false, Attached = false;
  visitTensors(New, [&](const Tensor &T, const Value &) {
    Detached |= T.Detached;
    Attached |= T.Attachment == Graph::Attached;
  });
  if (!Attached)
    On.Cut(Old, Detached);
  On.Dropped(Old, New, At);
  if (New.isEmpty())
    endGuards(Old);
}

void Interpreter::store(const Value &Place, Value V, const Node &At) {
  const auto *P = Place.as<Pointer>();
  touch(Place);
  // No path that is really taken writes through a null pointer.
  if (!P)
    return escape(Place.isEmpty() ? Value() : V);
  V = settle(V);
  const Address &Target = P->Targets.front();
  const bool IsVariable =
      Target.Base->Life <= Object::Temporary && Target.Path.empty();
  if (At.is(ir::Initialises) && (IsVariable || !At.Where.Line)) {
    On.Stored({Store::Declared, At, Place, {}, V});
    return write(Place, V);
  }

  const Value Old = read(Place);
  // Assigning a copy may reuse a vector's buffer; anything else replaces it.
  if (At.Code == Op::Assign && At[1].is(ir::Reallocates) &&
      At[1].Type == Kind::List && At[1].Code != Op::Load)
    On.BufferChanged(Place, BufferChange::Freed, At, {});
  // A key that changes leaves the earlier values in the container.
  const auto *Varying =
      find_if(Target.Path, [](const Key &K) { return !K.isFixed(); });
  const bool Collects = Varying != Target.Path.end();
  const bool IsPlain = V.as<Number>() || V.isUnknown() ||
                       (At.Type == Kind::Pointer && !V.hasTensors());
  if (!IsPlain)
    drop(Old, V, At);
  On.Stored({Store::Assigned, At, Place, Old, V, Collects});
  if (TakesUnlikelyPaths && P->Targets.size() > 1)
    V = Join(Old, V);
  if (TakesUnlikelyPaths)
    for (State *Thrown : Handlers)
      Thrown->write(Place, Join,
                    [&](const Value &Was) { return Join(Was, V); });
  if (TakesUnlikelyPaths && Collects)
    write(
        Value::pointerTo(Address{Target.Base, {Target.Path.begin(), Varying}}),
        {});
  if (outlivesLoop(Place))
    V = widen(Old, V, At);
  if (IsPlain)
    return write(Place, V);

  Holding By{Collects ? Holding::Collected : Holding::Carried, At, Place,
             bornOf(Place)};
  write(Place, Histories.hold(V, By));
  if (By.Made.empty())
    return;
  if (Collects)
    By.Beside =
        Value::pointerTo(Address{Target.Base, {Target.Path.begin(), Varying}});
  On.Held(By);
}

void Interpreter::changeRecord(const Value &Place,
                               function_ref<void(Record &)> Change) {
  Now.write(Place, Join, [&](const Value &Old) {
    Record R;
    if (Old.as<Record>())
      R = *Old.as<Record>();
    else if (Old.as<Tensor>())
      R.set({Key::Rest}, anyLike(Old));
    else
      R.Open = !Old.isEmpty();
    if (R.Is == Kind::List)
      erase_if(R.Slots,
               [](const auto &S) { return S.first.Name == ListLength; });
    Change(R);
    return Old.with(std::move(R));
  });
}

void Interpreter::collect(const Value &Container, Value V, const Node &At,
                          function_ref<void(Record &, const Value &)> Insert) {
  if (!Container.as<Pointer>())
    return escape(V);
  V = settle(V);
  On.Stored({Store::Inserted, At, Container, {}, V, /*Collects=*/true});
  Holding By{Holding::Collected, At, Container, bornOf(Container)};
  V = Histories.hold(V, By);
  changeRecord(Container, [&](Record &R) { Insert(R, V); });
  By.Beside = Container;
  if (!By.Made.empty())
    On.Held(By);
}

Value Interpreter::assign(const Node &E) {
  const Value V = evaluate(E[1]);
  const Value Place = evaluate(E[0]);
  if (Now.Live)
    store(Place, V, E);
  return Place;
}

Value Interpreter::accumulate(const Node &E) {
  const Value Term = evaluate(E[1]);
  const Value Place = evaluate(E[0]);
  const Value Old = load(Place, Kind::Tensor);
  if (!Now.Live)
    return Place;
  const Call C{E, E.Name, {{&E[1], Old, {}}, {&E[1], Term, {}}}};
  On.Used(makeList({Old, Term}), E, {});
  Value Sum = combine(C);
  // The same history, but with the store marked on the new term alone, which
  // is where a fix belongs.
  if (Old.as<Tensor>() && Sum.as<Tensor>()->History &&
      Old.as<Tensor>()->Attachment != Graph::Leaf)
    if (const auto Add = Histories.accumulate(
            Old, Term, {Holding::Accumulated, E, Place, bornOf(Place)})) {
      Tensor T = *Sum.as<Tensor>();
      T.History = Old.as<Tensor>()->History;
      Sum = Sum.with(Add(std::move(T)));
    }
  On.Dropped(Old, Sum, E);
  if (Place.as<Pointer>())
    On.Stored({Store::Accumulated, E, Place, Old, Sum});
  write(Place, outlivesLoop(Place) ? widen(Old, Sum, E) : Sum);
  return Place;
}

} // namespace torchtidy::analysis
