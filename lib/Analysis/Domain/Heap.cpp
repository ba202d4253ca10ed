//===- Heap.cpp - The contents of a run's objects -------------------------===//

#include "Analysis/Domain/Heap.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace torchtidy::analysis {

static bool isScoped(const Object *O) { return O->Life <= Object::Temporary; }

template <class Entries> static auto position(Entries &In, const Object *O) {
  return partition_point(In,
                         [&](const auto &E) { return E.Of->Index < O->Index; });
}

const Value *Heap::find(const Object *O) const {
  const Entry *Found = nullptr;
  if (!isScoped(O)) {
    if (const size_t N = O->Index / PageSize; N < Pages.size() && Pages[N])
      Found = &Pages[N]->Entries[O->Index % PageSize];
  } else if (const auto It = position(Scoped, O); It != Scoped.end()) {
    Found = &*It;
  }
  return Found && Found->Of == O ? &Found->Contents : nullptr;
}

Heap::Page &Heap::writable(size_t Number) {
  if (Number >= Pages.size())
    Pages.resize(Number + 1);
  IntrusiveRefCntPtr<Page> &P = Pages[Number];
  if (!P || P.useCount() > 1)
    P = P ? makeIntrusiveRefCnt<Page>(*P) : makeIntrusiveRefCnt<Page>();
  return *P;
}

void Heap::set(const Object *O, Value V) {
  if (!isScoped(O))
    writable(O->Index / PageSize).Entries[O->Index % PageSize] = {O,
                                                                  std::move(V)};
  else if (const auto It = position(Scoped, O);
           It != Scoped.end() && It->Of == O)
    It->Contents = std::move(V);
  else
    Scoped.insert(It, {O, std::move(V)});
}

void Heap::erase(const Object *O) {
  if (const auto It = position(Scoped, O); It != Scoped.end() && It->Of == O)
    Scoped.erase(It);
}

void Heap::join(const Heap &Other, const Joiner &Join) {
  size_t I = 0;
  for (const Entry &E : Other.Scoped) {
    while (I < Scoped.size() && Scoped[I].Of != E.Of &&
           Scoped[I].Of->Index < E.Of->Index)
      ++I;
    if (I == Scoped.size() || Scoped[I].Of != E.Of)
      Scoped.insert(Scoped.begin() + I, E);
    else if (!Scoped[I].Contents.sameAs(E.Contents))
      Scoped[I].Contents = Join(Scoped[I].Contents, E.Contents);
    ++I;
  }
  Pages.resize(std::max(Pages.size(), Other.Pages.size()));
  for (const auto [N, Theirs] : enumerate(Other.Pages)) {
    if (!Pages[N])
      Pages[N] = Theirs;
    if (!Theirs || Pages[N] == Theirs)
      continue;
    for (const Entry &E : Theirs->Entries)
      if (const Value *Mine = E.Of ? find(E.Of) : nullptr;
          E.Of && !(Mine && Mine->sameAs(E.Contents)))
        set(E.Of, Mine ? Join(*Mine, E.Contents) : E.Contents);
  }
}

Value Heap::read(const Address &Target, const Joiner &Join) const {
  const Value *Whole = find(Target.Base);
  Value V = Whole ? *Whole : Value();
  for (const Key &K : Target.Path)
    V = Join.part(V, K);
  return V;
}

Value Heap::read(const Value &Place, const Joiner &Join) const {
  const auto *P = Place.as<Pointer>();
  if (!P)
    return {};
  Value Result = read(P->Targets[0], Join);
  for (const Address &Target : drop_begin(P->Targets))
    Result = Join(Result, read(Target, Join));
  Result.Varies = std::max(Result.Varies, Place.Varies);
  return Result;
}

void Heap::write(const Value &Place, const Joiner &Join,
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

void Heap::forEach(function_ref<void(const Entry &)> Visit) const {
  for_each(Scoped, Visit);
  for (const IntrusiveRefCntPtr<Page> &P : Pages)
    if (P)
      for (const Entry &E : P->Entries)
        if (!E.Contents.isUnknown())
          Visit(E);
}

void Heap::rewrite(TensorRewriter Rewrite) {
  SmallVector<Entry> Changed;
  forEach([&](const Entry &E) {
    if (!E.Contents.hasTensors())
      return;
    if (Value New = rewriteTensors(E.Contents, Rewrite);
        !New.sameAs(E.Contents))
      Changed.push_back({E.Of, std::move(New)});
  });
  for (Entry &E : Changed)
    set(E.Of, std::move(E.Contents));
}

void Heap::revise(const Heap &Earlier,
                  function_ref<Value(const Value &, const Value &)> Revise) {
  SmallVector<Entry> Changed;
  const auto Compare = [&](const Entry &E) {
    if (E.Contents.isUnknown())
      return;
    if (const Value *Was = Earlier.find(E.Of); !Was || !Was->sameAs(E.Contents))
      Changed.push_back({E.Of, Revise(E.Contents, Was ? *Was : Value())});
  };
  for_each(Scoped, Compare);
  for (const auto [N, P] : enumerate(Pages))
    if (P && (N >= Earlier.Pages.size() || P != Earlier.Pages[N]))
      for_each(P->Entries, Compare);
  for (Entry &E : Changed)
    set(E.Of, std::move(E.Contents));
}

/// Visits values inside one another, and hands over the pointers among them.
static void walkInside(const Value &V, Heap::Visitor Visit,
                       function_ref<void(const Address &)> Follow) {
  Visit(V);
  if (const auto *R = V.as<Record>())
    for (const auto &Slot : R->Slots)
      walkInside(Slot.second, Visit, Follow);
  else if (const auto *P = V.as<Pointer>())
    for_each(P->Targets, Follow);
}

/// The same, but only for tensors and pointers.
static void walkHandles(const Value &V, Heap::Visitor Visit,
                        function_ref<void(const Address &)> Follow) {
  const auto *R = V.as<Record>();
  if (!V.hasTensors() && !V.hasPointers())
    return;
  if (!R)
    return walkInside(V, Visit, Follow);
  for (const auto &Slot : R->Slots)
    walkHandles(Slot.second, Visit, Follow);
}

void Heap::walk(const Value &V, const Joiner &Join, Visitor Visit) const {
  if (!V.hasPointers())
    return walkInside(V, Visit, [](const Address &) {});
  SmallVector<Address, 8> Reached;
  SmallPtrSet<const Object *, 16> Whole;
  SmallVector<unsigned> Parts;
  const auto Follow = [&](const Address &A) {
    if (A.Path.empty()
            ? !Whole.insert(A.Base).second
            : any_of(Parts, [&](unsigned I) { return Reached[I] == A; }))
      return;
    if (!A.Path.empty())
      Parts.push_back(Reached.size());
    Reached.push_back(A);
  };
  walkInside(V, Visit, Follow);
  for (size_t I = 0; I < Reached.size(); ++I)
    walkInside(read(Reached[I], Join), Visit, Follow);
}

void Heap::walkObjects(function_ref<bool(const Object &)> Filter,
                       Visitor Visit) const {
  SmallVector<const Value *> Pending;
  std::vector<bool> Reached(Pages.size() * PageSize);
  forEach([&](const Entry &E) {
    if (E.Of->Life != Object::Heap && Filter(*E.Of))
      Pending.push_back(&E.Contents);
  });
  while (!Pending.empty())
    walkHandles(*Pending.pop_back_val(), Visit, [&](const Address &A) {
      const Value *Contents =
          A.Base->Life == Object::Heap ? find(A.Base) : nullptr;
      if (Contents && !Reached[A.Base->Index]) {
        Reached[A.Base->Index] = true;
        Pending.push_back(Contents);
      }
    });
}

void Heap::walkEverything(Visitor Visit) const {
  forEach([&](const Entry &E) {
    walkHandles(E.Contents, Visit, [](const Address &) {});
  });
}

} // namespace torchtidy::analysis
