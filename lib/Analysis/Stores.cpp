//===- Stores.cpp - Interpreting writes to memory -------------------------===//

#include "Arguments.h"
#include "Library.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

Value Interpreter::settle(const Value &V) {
  if (V.as<Predicate>())
    return {};
  if (const auto *Where = V.as<DeviceTag>())
    return Value::device(Where->Place);
  const auto *Tag = V.as<TypeTag>();
  return Tag ? Value::of(TypeTag{Tag->Type}) : V;
}

/// Three iterations say nothing of a number or size that changes in each.
Value Interpreter::widen(const Value &Old, const Value &New,
                         const Node &At) const {
  if (New.as<Number>())
    return At.Code == Op::Assign && At[1].Code == Op::Int ? New
                                                          : Join(Old, New);
  const auto *Before = Old.as<Tensor>(), *After = New.as<Tensor>();
  if (!Before || !After || !Before->Sizes || !After->Sizes ||
      Before->Sizes == After->Sizes)
    return New;
  Tensor T = *After;
  if (Before->Sizes->size() != After->Sizes->size()) {
    T.Sizes.reset();
    T.MayBeScalar = true;
    return Loops.back().IsCalls ? New : New.with(std::move(T));
  }
  for (auto [Size, Was] : zip(*T.Sizes, *Before->Sizes))
    if (Size != Was)
      Size = RuntimeSize;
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
  } else if (R && R->Is == Kind::Guard) {
    Now.GradMode = gradModeOf(R->field(SavedMode));
    Now.Inference = R->field(SavedInference).constant() != 0;
    Passes.restoreGradMode(R->field(GuardStart).constant().value_or(0));
  } else if (R && R->Is == Kind::DeviceGuard) {
    Now.DeviceSet = R->field(SavedMode).constant() != 0;
  } else if (R && R->Is == Kind::Record) {
    for (const auto &Slot : R->Slots)
      endGuards(Slot.second);
  }
}

void Interpreter::drop(const Value &Old, const Value &New, const Node &At) {
  bool Detached = false, Attached = false;
  rewriteTensors(New, [&](const Tensor &T, const Value &) {
    Detached |= T.Detached;
    Attached |= T.Attachment == Graph::Attached;
    return std::nullopt;
  });
  if (!Attached)
    Histories.cut(Old, Detached);
  Storages.release(Old, New, At);
  if (New.isEmpty())
    endGuards(Old);
}

void Interpreter::store(const Value &Place, Value V, const Node &At) {
  const auto *P = Place.as<Pointer>();
  Pointers.touch(Place);
  if (!P)
    return escape(V);
  V = settle(V);
  const Address &Target = P->Targets.front();
  const bool IsVariable =
      Target.Base->Life <= Object::Temporary && Target.Path.empty();
  Views::name(V, At.Text);
  if (At.is(ir::Initialises) && (IsVariable || !At.Where.Line))
    return write(Place, V);

  const Value Old = read(Place);
  Registry.stored(Place, Old, V, At);
  examineRebinding(*this, Place, Old, V, At);
  // Assigning a copy may reuse a vector's buffer; anything else replaces it.
  if (At.Code == Op::Assign && At[1].is(ir::Reallocates) &&
      At[1].Type == Kind::List && At[1].Code != Op::Load)
    Borrowers.freed(Place, At);
  V = Borrowers.keep(V, &Place, At);
  if (outlivesLoop(Place))
    V = widen(Old, V, At);
  if (V.as<Number>() || V.isUnknown() || At.Type == Kind::Pointer)
    return write(Place, V);
  drop(Old, V, At);

  // A key that changes leaves the earlier values in the container.
  const auto *Varying =
      find_if(Target.Path, [](const Key &K) { return !K.isFixed(); });
  const bool Collects = Varying != Target.Path.end();
  const bool IsLocal =
      IsVariable && Target.Base->Born > Frames.back().Start && V.as<Tensor>();
  V = Storages.keep(V, IsLocal ? PinnedView::Local : PinnedView::Stored, At,
                    Collects, bornOf(Place));
  SmallVector<GraphNode *> Holds;
  write(Place,
        Histories.hold(V, At, Collects ? Growth::Collected : Growth::Carried,
                       bornOf(Place), Holds));
  if (Collects)
    Histories.follow(
        Holds,
        Value::of(Pointer{{{Target.Base, {Target.Path.begin(), Varying}}}}));
}

void Interpreter::collect(const Value &Container, Value V, const Node &At,
                          function_ref<void(Record &, const Value &)> Insert) {
  if (!Container.as<Pointer>())
    return escape(V);
  Registry.stored(Container, {}, V, At);
  const Value Element = step(Container, {Key::Rest});
  V = Borrowers.keep(settle(V), &Element, At);
  V = Storages.keep(V, PinnedView::Stored, At, /*Collects=*/true);
  SmallVector<GraphNode *> Holds;
  V = Histories.hold(V, At, Growth::Collected, bornOf(Container), Holds);
  changeContainer(*this, Container, [&](Record &R) { Insert(R, V); });
  Histories.follow(Holds, Container);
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
  Borrowers.use(makeList({Old, Term}), E);
  examineOperator(*this, C, E.Name);
  Value Sum = applyOperator(*this, C, *M.op(E.Name));
  // The same history, but with the store marked on the new term alone, which
  // is where a fix belongs.
  if (Old.as<Tensor>() && Sum.as<Tensor>()->History &&
      Old.as<Tensor>()->Attachment != Graph::Leaf)
    if (const auto Add = Histories.accumulate(Old, Term, E, bornOf(Place))) {
      Tensor T = *Sum.as<Tensor>();
      T.History = Old.as<Tensor>()->History;
      Sum = Sum.with(Add(std::move(T)));
    }
  if (Place.as<Pointer>()) {
    Registry.stored(Place, Old, Sum, E);
    examineRebinding(*this, Place, Old, Sum, E);
  }
  Views::name(Sum, E.Text);
  Storages.release(Old, Sum, E);
  write(Place, outlivesLoop(Place) ? widen(Old, Sum, E) : Sum);
  return Place;
}

void Interpreter::escape(const Value &V) {
  Now.walk(V, Join, [&](const Value &Part) {
    if (const auto *T = Part.as<Tensor>()) {
      Histories.escape(*T);
      Views::share(*T);
      Pointers.share(*T);
    } else if (const auto *P = Part.as<Pointer>()) {
      for (const Address &Target : P->Targets)
        Target.Base->Shared = true;
    }
  });
}

bool Interpreter::isHeldElsewhere(const Tensor &T, const Value &Place) const {
  const Object *Own = Place.as<Pointer>()->Targets[0].Base;
  bool Held = false;
  Now.walkObjects([&](const Object &O) { return &O != Own; },
                  [&](const Value &V) {
                    Held |= V.as<Tensor>() &&
                            intersects(V.as<Tensor>()->Bases, T.Bases);
                  });
  return Held;
}

void Interpreter::forget(const Value &Place) {
  const Value Old = read(Place);
  escape(Old);
  Record Kept;
  if (const auto *R = Old.as<Record>();
      R && (R->Class || R->Is == Kind::Module)) {
    // An object stays what it is, whatever happens to its members.
    Kept.Is = R->Is;
    Kept.Name = R->Name;
    Kept.Class = R->Class;
    Kept.Open = true;
    if (const Value *Identity = R->find(Key::field(ModuleIdentity)))
      Kept.set(Key::field(ModuleIdentity), *Identity);
    return write(Place, Value::of(std::move(Kept)));
  }
  write(Place, {});
}

} // namespace torchtidy::analysis
