//===- Containers.cpp - Containers, wrappers and pointers -----------------===//
//
// A map's element is a pair, as it is in C++.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Library/Library.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Past this length a list's elements share one slot, to keep copies cheap.
static constexpr int64_t MaxIndexed = 64;
/// The key of the element that a back inserter writes.
static constexpr StringLiteral Appended = "$appended";

static Key eachKey(const Loop &L) {
  return {Key::Each, {}, L.Iteration, L.Start};
}

static Value varying(Machine &I, Value Place) {
  if (!I.Loops.empty() && !I.Loops.back().IsCalls)
    Place.Varies = I.Loops.back().Start;
  return Place;
}

Value currentElement(Machine &I, const Value &Container) {
  const bool InLoop = !I.Loops.empty() && !I.Loops.back().IsCalls;
  return varying(
      I, step(Container, InLoop ? eachKey(I.Loops.back()) : Key{Key::Rest}));
}

/// The container into which `Iterator` points, or else its own target.
static Value containerOf(const Value &Iterator) {
  if (!Iterator.as<Pointer>())
    return {};
  Pointer P = *Iterator.as<Pointer>();
  for (Address &Target : P.Targets)
    if (!Target.Path.empty() && Target.Path.back().isElement())
      Target.Path.pop_back();
  return Iterator.with(std::move(P));
}

Value advance(Machine &I, const Value &Iterator) {
  const auto *P = Iterator.as<Pointer>();
  // A back inserter goes on to an element of its own.
  if (P && !P->Targets[0].Path.empty() &&
      P->Targets[0].Path.back().Name == Appended)
    return step(containerOf(Iterator), {Key::Symbol, Appended, I.tick()});
  return currentElement(I, containerOf(Iterator));
}

static Value element(Machine &I, const Value &Container, const Value &Index) {
  if (const auto *Name = Index.as<Text>())
    return step(Container, {Key::Text, Name->Chars});
  const auto *N = Index.as<Number>();
  if (!N)
    return varying(I, step(Container, {Key::Rest}));
  if (N->constant())
    return step(Container, Key::index(N->offset()));
  const auto *Counted =
      find_if(I.Loops, [&](const Loop &L) { return L.Start == N->loop(); });
  const Term &First = N->terms().front();
  uint64_t Rest = N->offset();
  for (const Term &T : N->terms())
    Rest = (Rest * 1'000'003 + T.Scale) * 1'000'003 + T.Of->Serial;
  Value Place = step(
      Container,
      Counted != I.Loops.end() && N->terms().size() == 1 && !N->offset()
          ? eachKey(*Counted)
          : Key{Key::Symbol, {}, static_cast<int64_t>(Rest), First.Of->Serial});
  if (Counted == I.Loops.end())
    return !I.Loops.empty() && N->born() > I.Loops.back().Start
               ? varying(I, Place)
               : Place;
  Place.Varies = Counted->Start;
  return Place;
}

/// Gives up the elements' positions.
static void shuffle(Machine &I, Record &R) {
  const Value Any = I.Join.part(Value::of(R), {Key::Rest});
  const bool Open = R.Open;
  R.eraseElements();
  R.Open = Open;
  R.Length.reset();
  R.set({Key::Rest}, anyLike(Any));
}

static void append(Machine &I, const Call &C, const Value &Self, const Value &V,
                   bool AtEnd) {
  const bool Repeats = I.outlivesLoop(Self);
  if (C.Args[0].At->is(ir::Reallocates))
    I.On.BufferChanged(Self, BufferChange::Grown, C.At, {});
  I.collect(Self, V, C.At, [&](Record &R, const Value &Held) {
    R.AppendedIn = I.Loops.empty() ? 0 : I.Loops.back().Iteration;
    if (AtEnd && R.Length && *R.Length < MaxIndexed && !Repeats) {
      R.set(Key::index((*R.Length)++), Held);
      return;
    }
    if (AtEnd && (!R.Length || R.find({Key::Last}))) {
      const Value *Rest = R.find({Key::Rest}), *Last = R.find({Key::Last});
      if (Last)
        R.set({Key::Rest}, Rest ? I.Join(*Rest, *Last) : *Last);
    }
    R.Length.reset();
    R.set({Key::Last}, Held);
    if (!AtEnd)
      shuffle(I, R);
  });
}

static void clear(Machine &I, const Call &C, const Value &Self) {
  I.On.BufferChanged(Self, BufferChange::Reserved, C.At, {});
  I.drop(I.read(Self), Value::empty(), C.At);
  I.changeRecord(Self, [](Record &R) {
    R.eraseElements();
    R.Length = 0;
  });
}

/// A removal in the iteration that appended keeps the container from growing.
/// Any other leaves an unknown part of it.
static void remove(Machine &I, const Call &C, const Value &Self) {
  I.On.BufferChanged(Self, BufferChange::Reserved, C.At, {});
  I.On.Cut(C[0], /*ByDetaching=*/false);
  I.changeRecord(Self, [&](Record &R) {
    shuffle(I, R);
    if (I.Loops.empty() || R.AppendedIn != I.Loops.back().Iteration)
      return;
    R.set({Key::Rest}, rewriteTensors(*R.find({Key::Rest}), [&](const Tensor &T,
                                                                const Value &) {
            return std::optional(I.Histories.obscure(T));
          }));
  });
}

static void removeLast(Machine &I, const Call &C, const Value &Self) {
  const auto *Old = C.Args[0].Val.as<Record>();
  const Key Last =
      Old && Old->Length ? Key::index(*Old->Length - 1) : Key{Key::Last};
  if (!Old || !Old->find(Last))
    return remove(I, C, Self);
  I.changeRecord(Self, [&](Record &R) {
    erase_if(R.Slots, [&](const auto &Slot) { return Slot.first == Last; });
  });
  I.On.Cut(*Old->find(Last), /*ByDetaching=*/false);
  remove(I, C, Self);
}

/// The same number for as long as the list keeps its length.
static Value length(Machine &I, const Call &C, const Value &Self) {
  const auto *R = C.Args[0].Val.as<Record>();
  if (R && R->Length.value_or(0) > 0)
    return Value::integer(*R->Length);
  if (R && R->field(ListLength).as<Number>())
    return R->field(ListLength);
  Value New = I.amount();
  if (const Address *At = onlyTarget(Self);
      At && all_of(At->Path, std::mem_fn(&Key::isFixed)) &&
      (R ? !R->Length : C[0].isUnknown()))
    I.changeRecord(Self, [&](Record &List) {
      List.Is = Kind::List;
      List.set(Key::field(ListLength), New);
    });
  return New;
}

/// What an `insert`, `assign` or constructor is given: a value, a count and a
/// value, a range or a list.
static Value inserted(Machine &I, ArrayRef<Operand> Args) {
  while (!Args.empty() && Args.back().At->is(ir::Implicit))
    Args = Args.drop_back();
  if (Args.empty())
    return Value::empty();
  const Operand &Last = Args.back();
  if (Last.kind() == Kind::Pointer && Args.size() >= 2 &&
      Args[Args.size() - 2].kind() == Kind::Pointer)
    return I.read(step(containerOf(Args[Args.size() - 2].Val), {Key::Rest}));
  const bool IsBraced = Last.At->Code == ir::Op::Aggregate &&
                        Last.At->Label != names::ElementParameter &&
                        Last.kind() == Kind::List;
  return IsBraced ? I.Join.part(Last.Val, {Key::Rest}) : Last.Val;
}

static void put(Machine &I, const Call &C, const Value &Self) {
  Value Index = C[1], V = C[2];
  if (C.Args.size() == 2) {
    Index = I.Join.part(C[1], Key::index(0));
    V = I.Join.part(C[1], Key::index(1));
  } else if (C.Args.size() != 3 || C.Args[1].kind() == Kind::Pointer) {
    I.opaque(C);
    return;
  }
  const Value Pair = element(I, Self, Index), Place = step(Pair, Key::index(1));
  // An element that is there already may stay.
  if (const Address *At = onlyTarget(Pair);
      !I.M.has(C.Name, Trait::Replaces) && At && At->Path.back().isFixed() &&
      C[0].as<Record>() && C[0].as<Record>()->find(At->Path.back()))
    V = I.Join(I.read(Place), V);
  I.store(Place, V, C.At);
}

Value makeContainer(Machine &I, const Call &C) {
  SmallVector<Operand, 4> Args = C.Args;
  erase_if(Args, [](const Operand &O) { return O.At->is(ir::Implicit); });
  const Kind Is = C.At.Type;
  if (Args.size() == 1 && Args[0].kind() == Is)
    return Args[0].Val;
  if (Args.empty() && C.At.Number)
    return makeListOf(Value::empty(), C.At.Number);
  if (Is == Kind::Tuple || Args.empty()) {
    SmallVector<Value> Parts;
    for (const Operand &Arg : Args)
      Parts.push_back(Interpreter::settle(Arg.Val));
    return makeList(Parts, Is);
  }
  if (Is == Kind::Map) {
    const auto Pairs = elementsOf(Args[0].Val);
    if (!Pairs)
      return I.opaque(C);
    const Value Map = I.temporary(makeList({}, Is));
    for (const Value &Pair : *Pairs)
      I.write(element(I, Map, I.Join.part(Pair, Key::index(0))), Pair);
    return I.read(Map);
  }
  if (Args[0].kind() == Kind::Pointer)
    return makeListOf(I.read(step(containerOf(Args[0].Val), {Key::Rest})));
  // An ArrayRef of one element, against a vector of a given length.
  if (names::isArrayRef(C.Name))
    return Args[0].Val.isEmpty() || Args[0].kind() == Kind::Wrapper
               ? Args[0].Val
               : makeList(Args[0].Val);
  if (Args[0].kind() != Kind::Int)
    return I.opaque(C);
  // Numbers are left unknown: a buffer is often filled through a pointer.
  const Value Fill = Args.size() > 1 ? Args[1].Val : Value::empty();
  return makeListOf(Fill.as<Number>() ? Value() : Fill, Args[0].Val.constant());
}

static Value sublist(Machine &I, const Call &C) {
  const auto Items = elementsOf(C[0]);
  const int64_t Length = Items ? static_cast<int64_t>(Items->size()) : 0,
                First = C[1].constant().value_or(-1),
                Count = C.Args.size() > 2 ? C[2].constant().value_or(-1)
                                          : Length - First;
  if (!Items || First < 0 || Count < 0 || Count > Length - First)
    return I.opaque(C);
  Record Part = *makeList(ArrayRef(*Items).slice(First, Count)).as<Record>();
  if (const Value *Source =
          C[0].as<Record>() ? C[0].as<Record>()->find(Key::field(ListSource))
                            : nullptr)
    Part.set(Key::field(ListSource), *Source);
  return Value::of(std::move(Part));
}

static std::optional<Value> actOnElements(Machine &I, const Call &C,
                                          Action Does, const Value &Self) {
  const bool IsMap = C.At.On == Kind::Map;
  switch (Does) {
  case Action::Append:
    append(I, C, Self, C.Args.back().Val, /*AtEnd=*/true);
    return yieldPlace(I, C, step(Self, {Key::Last}));
  case Action::Insert:
    append(I, C, Self, inserted(I, C.rest()), /*AtEnd=*/false);
    return yieldValue(I, C, {});
  case Action::Put:
    put(I, C, Self);
    return yieldValue(I, C, {});
  case Action::Element: {
    if (C.At.On == Kind::Pointer && C[1].constant() == 0)
      return yieldPlace(I, C, C[0]);
    // Reading `t.sizes()[0]`.
    const Value Place =
        element(I, C.At.On == Kind::Pointer ? containerOf(C[0]) : Self, C[1]);
    return yieldPlace(I, C, IsMap ? step(Place, Key::index(1)) : Place);
  }
  case Action::Front:
    return yieldPlace(I, C, step(Self, Key::index(0)));
  case Action::AnyElement:
    return yieldPlace(I, C, step(Self, {Key::Rest}));
  case Action::Back:
    return yieldPlace(I, C, step(Self, {Key::Last}));
  case Action::Appender:
    I.changeRecord(Self, [&](Record &R) { shuffle(I, R); });
    return step(Self, {Key::Symbol, Appended});
  case Action::CopyList:
    return ownedCopy(C[0]);
  case Action::Iterate:
  case Action::Elements:
    // Numbers may be written through the pointer in any number of ways.
    if (C.Args[0].At->is(ir::Mutable) || Does == Action::Elements)
      I.Now.write(Self, I.Join, [&](const Value &Old) {
        const Value Any = I.Join.part(Old, {Key::Rest});
        return Old.as<Record>() && Any.as<Number>()
                   ? makeListOf({}, Old.as<Record>()->Length)
                   : Old;
      });
    return currentElement(I, Self);
  case Action::Find:
    return element(I, Self, C[1]);
  case Action::Values:
    return makeListOf(
        I.Join.part(I.Join.part(C[0], {Key::Rest}), Key::index(1)));
  case Action::Remove:
    remove(I, C, Self);
    return yieldValue(I, C, {});
  case Action::RemoveLast:
    removeLast(I, C, Self);
    return Value();
  case Action::Clear:
    clear(I, C, Self);
    return Value();
  case Action::Reserve:
    I.On.BufferChanged(Self, BufferChange::Reserved, C.At, {});
    return Value();
  case Action::Resize:
    I.On.BufferChanged(Self, BufferChange::Resized, C.At, C[1]);
    if (C[1].constant() == 0)
      clear(I, C, Self);
    else
      I.changeRecord(Self, [&](Record &R) {
        shuffle(I, R);
        R.set({Key::Rest}, I.Join(*R.find({Key::Rest}),
                                  C.Args.size() > 2 ? C[2] : Value::empty()));
      });
    return Value();
  case Action::Refill: {
    const Value Contents = makeListOf(inserted(I, C.rest()));
    I.store(Self, Contents, C.At);
    return Value();
  }
  case Action::Length:
    return length(I, C, Self);
  case Action::Equals:
    return C[0].as<Record>() && C[1].as<Record>()
               ? I.equality(*C[0].as<Record>(), *C[1].as<Record>())
               : Value();
  case Action::Sublist:
    return sublist(I, C);
  case Action::IsEmpty:
    return I.ask(Condition::IsEmpty, Self);
  default:
    return std::nullopt;
  }
}

std::optional<Value> actOnContainer(Machine &I, const Call &C, Action Does) {
  if (Does > Action::Ignore)
    return std::nullopt;
  if (C.Args.empty() || Does >= Action::Save)
    return yieldValue(I, C, I.unknown(C.At.Type, 0));
  Value Self = I.placeOf(C.Args[0]);
  if (C.Args[0].At->is(ir::Borrows)) {
    Pointer Elsewhere = *Self.as<Pointer>();
    Elsewhere.Unowned = true;
    Self = Self.with(std::move(Elsewhere));
  }
  if (const Value Owned = C[0]; C.At.On == Kind::Owner && Owned.as<Pointer>())
    for (const Address &Target : Owned.as<Pointer>()->Targets)
      (Does == Action::Release ? Target.Base->Shared : Target.Base->Counted) =
          true;
  switch (Does) {
  case Action::Swap: {
    const Value Other = I.placeOf(C.Args[1]);
    I.On.BufferChanged(Self, BufferChange::Moved, C.At, {});
    I.On.BufferChanged(Other, BufferChange::Moved, C.At, {});
    I.write(Self, C[1]);
    I.write(Other, C[0]);
    return Value();
  }
  case Action::Reorder:
    I.Now.write(containerOf(C[0]), I.Join, [&](const Value &Old) {
      if (!Old.as<Record>())
        return Old;
      Record Mixed = *Old.as<Record>();
      Mixed.eraseElements();
      Mixed.Open = Old.as<Record>()->Open;
      Mixed.set({Key::Rest}, anyLike(I.Join.part(Old, {Key::Rest})));
      return Old.with(std::move(Mixed));
    });
    return Value();
  case Action::Exchange:
    I.On.BufferChanged(Self, BufferChange::Moved, C.At, {});
    I.store(Self, C[1], C.At);
    return C[0];
  case Action::Assign:
  case Action::Emplace:
  case Action::Reset:
    I.store(Self, C.Args.size() > 1 ? C[1] : Value::empty(), C.At);
    return yieldPlace(I, C, Self);
  case Action::Unwrap:
    // A list or dictionary inside an IValue is of no known length.
    return C[0].isUnknown() || C.At.is(ir::IsPlace) ? yieldPlace(I, C, Self)
                                                    : C[0];
  case Action::UnwrapOr:
    return I.Join(C[0], C[1]);
  case Action::Arrow:
  case Action::AddressOf:
    return yieldValue(I, C, Self);
  case Action::Pointee:
    if (C.At.Type == Kind::Pointer)
      return C.Name == "operator*" ? yieldPlace(I, C, C[0])
                                   : yieldValue(I, C, C[0]);
    return yieldPlace(I, C, C[0]);
  case Action::Release:
  case Action::Identity:
    return yieldValue(I, C, C[0]);
  case Action::Advance: {
    if (C.At.Type == Kind::Int)
      return I.amount();
    const Value Moved = advance(I, C[0]);
    if (C.Name != "operator+" && C.Name != "operator-")
      I.write(C.Args[0].Place, Moved);
    return yieldValue(I, C, Moved);
  }
  case Action::First:
    return yieldPlace(I, C, step(Self, Key::index(0)));
  case Action::Second:
    return C.Name == "operator->" ? step(Self, Key::index(1))
                                  : yieldPlace(I, C, step(Self, Key::index(1)));
  case Action::MakeTuple: {
    SmallVector<Value> Parts;
    for (const Operand &Arg : C.Args)
      Parts.push_back(Interpreter::settle(Arg.Val));
    return makeList(Parts, Kind::Tuple);
  }
  default:
    return actOnElements(I, C, Does, Self);
  }
}

} // namespace torchtidy::analysis
