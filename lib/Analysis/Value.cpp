//===- Value.cpp - Abstract values and their join -------------------------===//

#include "Value.h"

using namespace llvm;

namespace torchtidy::analysis {

bool intersects(const IdSet &A, const IdSet &B) {
  return any_of(A, [&](Id I) { return binary_search(B, I); });
}

void unite(IdSet &Into, const IdSet &From) {
  IdSet Both;
  std::set_union(Into.begin(), Into.end(), From.begin(), From.end(),
                 std::back_inserter(Both));
  Into = std::move(Both);
}

Value Value::integer(int64_t N) { return of(Number{0, 0, N}); }
Value Value::empty() { return of(Empty{}); }
Value Value::device(Device Place) { return of(DeviceTag{Place}); }
Value Value::pointerTo(const Object *O) {
  return of(Pointer{{Address{O, {}}}});
}
bool Value::isEmpty() const { return as<Empty>(); }

std::optional<int64_t> Value::constant() const {
  const auto *N = as<Number>();
  return N && !N->Symbol ? std::optional(N->Offset) : std::nullopt;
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
  if (const auto *T = V.as<Tensor>()) {
    std::optional<Tensor> New = Rewrite(*T, V);
    return New ? V.with(std::move(*New)) : V;
  }
  const auto *R = V.as<Record>();
  std::optional<Record> Copy;
  for (size_t I = 0; R && I < R->Slots.size(); ++I) {
    Value New = rewriteTensors(R->Slots[I].second, Rewrite);
    if (New.sameAs(R->Slots[I].second))
      continue;
    if (!Copy)
      Copy = *R;
    Copy->Slots[I].second = std::move(New);
  }
  return Copy ? V.with(std::move(*Copy)) : V;
}

static Shape joinShapes(const Shape &A, const Shape &B) {
  if (!A || !B || A->size() != B->size())
    return std::nullopt;
  Dims Both = *A;
  for (auto [Mine, Theirs] : zip(Both, *B))
    if (Mine != Theirs)
      Mine = UnknownSize;
  return Both;
}

bool hasGuessedType(const Tensor &T) {
  return T.TypeFrom && T.TypeFrom.At->On == Kind::Script;
}

DType certainType(const Tensor &T) {
  return hasGuessedType(T) ? DType::Unknown : T.Type;
}

bool mayShareBase(const Tensor &A, const Tensor &B) {
  return intersects(A.Bases, B.Bases) || intersects(A.Bases, B.Kin) ||
         intersects(A.Kin, B.Bases) || intersects(A.Kin, B.Kin);
}

Tensor Joiner::tensors(const Tensor &A, const Tensor &B) const {
  Tensor T = A;
  unite(T.Handles, B.Handles);
  unite(T.Bases, B.Bases);
  unite(T.Kin, B.Kin);
  unite(T.Owners, B.Owners);
  T.Born = std::min(A.Born, B.Born);
  if (A.Attachment != B.Attachment)
    T.Attachment = std::max(A.Attachment, B.Attachment) == Graph::Attached
                       ? Graph::Attached
                       : Graph::Unknown;
  T.History = MergeGraphs(A.History, B.History);
  // A tensor without a history has no say in whether the history is spent.
  const auto HasSay = [](const Tensor &X) {
    return X.Attachment == Graph::Attached;
  };
  T.Spent = !HasSay(B)   ? A.Spent
            : !HasSay(A) ? B.Spent
                         : join(A.Spent, B.Spent);
  T.SpentBy = later(A.SpentBy, B.SpentBy);
  T.Detached |= B.Detached;
  T.Registered |= B.Registered;
  T.OwnsBuffer |= B.OwnsBuffer;
  T.MayBeCopy |= B.MayBeCopy;
  T.MayBeOneRow |= B.MayBeOneRow;
  if (A.Type != B.Type)
    T.Type = DType::Unknown;
  if (A.Place != B.Place)
    T.Place = Device::Unknown;
  T.Sizes = joinShapes(A.Sizes, B.Sizes);
  T.MayBeScalar = !T.Sizes && (A.MayBeScalar || B.MayBeScalar ||
                               A.Sizes == Dims() || B.Sizes == Dims());
  T.Contiguous = join(A.Contiguous, B.Contiguous);
  T.Permuted &= B.Permuted;
  if (A.Width != B.Width)
    T.Width = UnknownSize;
  if (A.How != B.How)
    T.How = Made::Otherwise;
  if (A.Values != B.Values)
    T.Values.reset();
  if (!B.Activated || A.BySigmoid != B.BySigmoid)
    T.Activated = {};
  if (!B.Gathered)
    T.Gathered = {};
  T.PickedIn = std::max(A.PickedIn, B.PickedIn);
  T.IsGradient |= B.IsGradient;
  unite(T.Memory, B.Memory);
  for (const Borrow &One : B.Borrows)
    if (none_of(A.Borrows, [&](const Borrow &Mine) {
          return Mine.Of == One.Of && Mine.Ended == One.Ended &&
                 Mine.Kept.At == One.Kept.At;
        }))
      T.Borrows.push_back(One);
  for (const ViewRef &Ref : B.Views)
    if (none_of(A.Views, [&](const ViewRef &Mine) {
          return Mine.Seen == Ref.Seen && Mine.Kept == Ref.Kept;
        }))
      T.Views.push_back(Ref);
  return T;
}

Record Joiner::records(const Record &A, const Record &B) const {
  Record R = A;
  R.Open |= B.Open;
  R.AppendedIn = std::max(A.AppendedIn, B.AppendedIn);
  if (A.Class != B.Class)
    R.Class = nullptr;
  if (A.Name != B.Name)
    R.Name = {};
  if (A.Length != B.Length)
    R.Length.reset();
  const auto Counterpart = [&](const Record &Other, const Key &K) {
    const Value *Exact = Other.find(K);
    return Exact ? *Exact : K.isFixed() ? part(Other, K) : Value::empty();
  };
  for (auto &[K, V] : R.Slots)
    V = (*this)(V, Counterpart(B, K));
  for (const auto &[K, V] : B.Slots)
    if (!A.find(K))
      R.set(K, (*this)(Counterpart(A, K), V));
  return R;
}

/// The join of `V` and a value of which nothing is known.
static Value weaken(const Joiner &Join, const Value &V) {
  if (V.as<Tensor>())
    return Join(V, V.with(Tensor()));
  if (V.as<Pointer>())
    return V;
  const auto *R = V.as<Record>();
  if (!R)
    return {};
  Record Unknown;
  Unknown.Open = true;
  return Join(V, V.with(Unknown));
}

Value Joiner::operator()(const Value &A, const Value &B) const {
  if (A.sameAs(B) || B.isEmpty())
    return A;
  if (A.isEmpty())
    return B;
  if (A.isUnknown() || B.isUnknown())
    return weaken(*this, A.isUnknown() ? B : A);

  Value Meta = B;
  Meta.Varies = std::max(A.Varies, B.Varies);
  if (A.as<Tensor>() && B.as<Tensor>()) {
    // A fix belongs on the side that has the graph.
    if (A.as<Tensor>()->Attachment > B.as<Tensor>()->Attachment)
      Meta.From = A.From;
    return Meta.with(tensors(*A.as<Tensor>(), *B.as<Tensor>()));
  }
  if (A.as<Record>() && B.as<Record>())
    return Meta.with(records(*A.as<Record>(), *B.as<Record>()));
  // A tensor also stands for a tuple of like tensors; see `part`.
  if (A.as<Tensor>() && B.as<Record>())
    return (*this)(B, A);
  if (A.as<Record>() && B.as<Tensor>()) {
    Record Bundle;
    Bundle.set({Key::Rest}, B);
    return Meta.with(records(*A.as<Record>(), Bundle));
  }
  if (A.as<Pointer>() && B.as<Pointer>()) {
    Pointer P = *A.as<Pointer>();
    for (const Address &Target : B.as<Pointer>()->Targets)
      if (!is_contained(P.Targets, Target))
        P.Targets.push_back(Target);
    const TypeTag *Depth = B.as<Pointer>()->Depth;
    if (!P.Depth || !Depth || P.Depth->Type != Depth->Type)
      P.Depth = nullptr;
    if (P.Element != B.as<Pointer>()->Element)
      P.Element = DType::Unknown;
    P.Unowned |= B.as<Pointer>()->Unowned;
    return Meta.with(std::move(P));
  }
  if (A.as<RawData>() && B.as<RawData>()) {
    RawData Both = *A.as<RawData>();
    for (Exposure *Source : B.as<RawData>()->Sources)
      if (!is_contained(Both.Sources, Source))
        Both.Sources.push_back(Source);
    return Value::of(std::move(Both));
  }
  if (const auto *X = A.as<DeviceTag>(), *Y = B.as<DeviceTag>();
      X && Y && X->Place != Y->Place)
    return Value::of(DeviceTag{std::min(X->Place, Y->Place) == Device::Unknown
                                   ? Device::Unknown
                                   : Device::Either,
                               {},
                               X->Place == Device::Host ? Y->From : X->From});
  if (const auto *N = A.as<Number>(), *O = B.as<Number>(); N && O)
    return std::tie(N->Symbol, N->Scale, N->Offset) ==
                   std::tie(O->Symbol, O->Scale, O->Offset)
               ? A
               : Value();
  const bool Equal = (A.as<Text>() && B.as<Text>() &&
                      A.as<Text>()->Chars == B.as<Text>()->Chars) ||
                     (A.as<TypeTag>() && B.as<TypeTag>() &&
                      A.as<TypeTag>()->Type == B.as<TypeTag>()->Type) ||
                     (A.as<DeviceTag>() && B.as<DeviceTag>());
  if (Equal && B.as<TypeTag>() && B.as<TypeTag>()->Presumed)
    return B;
  return Equal ? A : Value();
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
    return V;
  return V.isEmpty() && K.isElement() ? V : Value();
}

void Joiner::store(Record &R, const Key &K, Value V) const {
  const auto AddToRest = [&](const Value &More) {
    const Value *Rest = R.find({Key::Rest});
    R.set({Key::Rest}, Rest ? (*this)(*Rest, More) : More);
  };
  if (K.Is == Key::Rest)
    return AddToRest(V);
  // A loop that writes its own element is taken to rewrite the whole container.
  if (K.Is == Key::Each && none_of(R.Slots, [&](const auto &S) {
        return S.first.Is == Key::Each && S.first.Loop == K.Loop;
      }))
    R.eraseElements();
  R.set(K, std::move(V));
}

Value Joiner::update(const Value &V, ArrayRef<Key> Path,
                     function_ref<Value(const Value &)> Change) const {
  if (Path.empty())
    return Change(V);
  Record R;
  if (V.as<Record>()) {
    R = *V.as<Record>();
  } else if (V.as<Tensor>()) {
    R.set(Key::index(0), V);
    R.set(Key::index(1), V);
  } else {
    R.Open = !V.isEmpty();
  }
  const Key K = resolve(R, Path.front());
  store(R, K, update(part(R, K), Path.drop_front(), Change));
  return V.with(std::move(R));
}

} // namespace torchtidy::analysis
