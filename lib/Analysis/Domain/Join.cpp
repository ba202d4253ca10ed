//===- Join.cpp - Joining values, and their parts -------------------------===//

#include "Analysis/Domain/Join.h"

using namespace llvm;

namespace torchtidy::analysis {

/// How many elements at unknown positions a container or a pointer tells apart.
/// Each iteration of each loop would otherwise add one for good.
static constexpr size_t MaxUnknownKeys = 6;

static bool isUnknownKey(const Key &K) {
  return K.Is == Key::Symbol || K.Is == Key::Each;
}

/// The oldest elements at unknown positions become any element.
void Joiner::limit(Record &R) const {
  const auto Age = [](const Key &K) {
    return !isUnknownKey(K) ? INT64_MAX : K.Is == Key::Each ? K.Number : K.Loop;
  };
  while (R.Slots.size() > MaxUnknownKeys &&
         static_cast<size_t>(count_if(make_first_range(R.Slots),
                                      isUnknownKey)) > MaxUnknownKeys) {
    const auto Oldest = min_element(R.Slots, [&](const auto &A, const auto &B) {
      return Age(A.first) < Age(B.first);
    });
    Value Contents = std::move(Oldest->second);
    R.Slots.erase(Oldest);
    store(R, {Key::Rest}, std::move(Contents));
  }
}

static ArrayRef<const ir::Symbol *> choicesOf(const Record &R) {
  return R.Class && R.Is == Kind::Function ? ArrayRef(R.Class)
                                           : ArrayRef(R.Choices);
}

Record Joiner::records(const Record &A, const Record &B) const {
  Record R;
  R.Is = A.Is == Kind::Record   ? B.Is
         : B.Is == Kind::Record ? A.Is
                                : std::max(A.Is, B.Is);
  R.Name = agreed(A.Name, B.Name);
  R.Class = agreed(A.Class, B.Class);
  if (!R.Class && !choicesOf(A).empty() && !choicesOf(B).empty())
    std::set_union(choicesOf(A).begin(), choicesOf(A).end(),
                   choicesOf(B).begin(), choicesOf(B).end(),
                   std::back_inserter(R.Choices),
                   [](const ir::Symbol *X, const ir::Symbol *Y) {
                     return X->Decl->Name < Y->Decl->Name;
                   });
  R.Borrows = A.Borrows || B.Borrows;
  R.Module = agreed(A.Module, B.Module);
  R.Open = A.Open || B.Open;
  R.Length = agreed(A.Length, B.Length);
  R.AppendedIn = std::max(A.AppendedIn, B.AppendedIn);

  const auto Missing = [&](const Record &From, const Key &K) {
    return K.isFixed() ? part(From, K) : Value::empty();
  };
  R.Slots.reserve(std::max(A.Slots.size(), B.Slots.size()));
  auto X = A.Slots.begin(), Y = B.Slots.begin();
  while (X != A.Slots.end() || Y != B.Slots.end()) {
    const bool Both =
        X != A.Slots.end() && Y != B.Slots.end() && X->first == Y->first;
    const bool Left = Both || Y == B.Slots.end() ||
                      (X != A.Slots.end() && X->first < Y->first);
    const Key &K = (Left ? X : Y)->first;
    R.Slots.emplace_back(K, Both   ? (*this)(X->second, Y->second)
                            : Left ? (*this)(X->second, Missing(B, K))
                                   : (*this)(Missing(A, K), Y->second));
    X += Left;
    Y += Both || !Left;
  }
  // Each side is within the limit by itself.
  if (R.Slots.size() > std::min(A.Slots.size(), B.Slots.size()))
    limit(R);
  return R;
}

/// The join of `V` and a value of which nothing is known.
Value Joiner::weaken(const Value &V) const {
  if (const auto *T = V.as<Tensor>()) {
    Tensor Weak = *T;
    Weak.join(Tensor(), MergeGraphs);
    return V.with(std::move(Weak));
  }
  if (const auto *R = V.as<Record>()) {
    Record Unknown;
    Unknown.Open = true;
    return V.with(records(*R, Unknown));
  }
  return V.as<Pointer>() ? V : Value();
}

static Pointer pointers(const Pointer &A, const Pointer &B,
                        const Joiner &Join) {
  Pointer P = A;
  for (const Address &Target : B.Targets)
    if (!is_contained(A.Targets, Target))
      P.Targets.push_back(Target);
  const auto IsLoose = [](const Address &To) {
    return any_of(To.Path, isUnknownKey);
  };
  if (static_cast<size_t>(count_if(P.Targets, IsLoose)) > MaxUnknownKeys)
    for (Address &Target : std::exchange(P.Targets, {})) {
      std::replace_if(Target.Path.begin(), Target.Path.end(), isUnknownKey,
                      Key{Key::Rest});
      if (!is_contained(P.Targets, Target))
        P.Targets.push_back(std::move(Target));
    }
  P.Holds = A.Holds.isUnknown() || B.Holds.isUnknown() ? Value()
                                                       : Join(A.Holds, B.Holds);
  P.Element = agreed(A.Element, B.Element);
  P.Unowned |= B.Unowned;
  return P;
}

static Value scalars(const Value &A, const Value &B) {
  if (const auto *X = A.as<Number>())
    return *X == *B.as<Number>() ? A : Value();
  if (const auto *X = A.as<Text>())
    return X->Chars == B.as<Text>()->Chars ? A : Value();
  if (const auto *X = A.as<TypeTag>(), *Y = B.as<TypeTag>(); X)
    return X->Type != Y->Type
               ? Value()
               : Value::of(TypeTag{X->Type, agreed(X->Identity, Y->Identity),
                                   earlier(X->From, Y->From),
                                   X->Presumed || Y->Presumed});
  if (const auto *X = A.as<DeviceTag>(), *Y = B.as<DeviceTag>(); X)
    return Value::of(DeviceTag{X->Place == Y->Place ? X->Place
                               : std::min(X->Place, Y->Place) == Device::Unknown
                                   ? Device::Unknown
                                   : Device::Either,
                               agreed(X->Identity, Y->Identity),
                               X->Place == Device::Host ? Y->From : X->From});
  if (const auto *X = A.as<RawData>(), *Y = B.as<RawData>(); X) {
    RawData Both{{}, agreed(X->Dim, Y->Dim)};
    std::set_union(
        X->Sources.begin(), X->Sources.end(), Y->Sources.begin(),
        Y->Sources.end(), std::back_inserter(Both.Sources),
        [](const Exposure *E, const Exposure *F) { return E->Born < F->Born; });
    return Value::of(std::move(Both));
  }
  return {};
}

Value Joiner::operator()(const Value &A, const Value &B) const {
  if (A.sameAs(B) || B.isEmpty())
    return A;
  if (A.isEmpty())
    return B;
  if (A.form() < B.form())
    return (*this)(B, A);

  Value Meta = B;
  Meta.Varies = std::max(A.Varies, B.Varies);
  // A tensor also stands for a tuple of like tensors; see `part`.
  if (A.as<Record>() && B.as<Tensor>()) {
    Record Bundle;
    Bundle.set({Key::Rest}, anyLike(B));
    return Meta.with(records(*A.as<Record>(), Bundle));
  }
  if (A.form() != B.form())
    return weaken(A);
  if (const auto *X = A.as<Tensor>(), *Y = B.as<Tensor>(); X) {
    // A fix belongs on the side that has the graph.
    if (X->Attachment > Y->Attachment)
      Meta.From = A.From;
    Tensor Both = *X;
    Both.join(*Y, MergeGraphs);
    return Meta.with(std::move(Both));
  }
  if (A.as<Record>())
    return Meta.with(records(*A.as<Record>(), *B.as<Record>()));
  if (A.as<Pointer>())
    return Meta.with(pointers(*A.as<Pointer>(), *B.as<Pointer>(), *this));
  return scalars(A, B);
}

/// `Last` is an ordinary index when the length is known.
static Key resolve(const Record &R, const Key &K) {
  if (K.Is != Key::Last || R.find(K))
    return K;
  return R.Length ? Key::index(*R.Length - 1) : Key{Key::Rest};
}

Value Joiner::part(const Record &R, const Key &Wanted) const {
  const Key K = resolve(R, Wanted);
  if (const Value *Exact = R.find(K); Exact && K.Is != Key::Rest)
    return *Exact;
  if (!K.isElement())
    return {};
  Value Any = R.Open ? Value() : Value::empty();
  for (const auto &[Slot, V] : R.Slots)
    if (Slot.isElement() && !(Slot.isFixed() && K.isFixed()))
      Any = (*this)(Any, V);
  return Any;
}

Value Joiner::part(const Value &V, const Key &K) const {
  if (const auto *R = V.as<Record>())
    return part(*R, K);
  // What a TorchScript module returns may be a tuple, list or dictionary, and
  // each tensor in it has the same history.
  if (V.as<Tensor>() && K.isElement())
    return anyLike(V);
  return V.isEmpty() && K.isElement() ? V : Value();
}

void Joiner::store(Record &R, const Key &K, Value V) const {
  if (K.Is == Key::Rest) {
    const Value *Rest = R.find(K);
    return R.set(K, Rest ? (*this)(*Rest, V) : anyLike(V));
  }
  // A loop that writes its own element is taken to rewrite the whole container.
  if (K.Is == Key::Each && none_of(R.Slots, [&](const auto &S) {
        return S.first.Is == Key::Each && S.first.Loop == K.Loop;
      }))
    R.eraseElements();
  R.set(K, std::move(V));
  if (isUnknownKey(K))
    limit(R);
}

Value Joiner::update(const Value &V, ArrayRef<Key> Path,
                     function_ref<Value(const Value &)> Change) const {
  if (Path.empty())
    return Change(V);
  Record R;
  if (V.as<Record>()) {
    R = *V.as<Record>();
  } else if (V.as<Tensor>()) {
    R.set(Key::index(0), anyLike(V));
    R.set(Key::index(1), anyLike(V));
  } else {
    R.Open = !V.isEmpty();
  }
  const Key K = resolve(R, Path.front());
  store(R, K, update(part(R, K), Path.drop_front(), Change));
  return V.with(std::move(R));
}

} // namespace torchtidy::analysis
