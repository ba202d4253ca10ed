//===- RawPointers.cpp - Pointers into tensors ----------------------------===//

#include "Library.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

/// The field in which a list of sizes names the tensor that it points into.
static constexpr StringLiteral Source = "$source";

static void compareTypes(Interpreter &I, const Call &C, const Tensor &T) {
  const DType Read = C.At.Element;
  ElementClash Clash{
      {{I.site(C.At), C.Args[0].At}, C.Name, T.Type, Read, T.TypeFrom}};
  // A cast may mean to see bytes, to use a workspace, or to see the bits of a
  // half.
  const bool Recast = C.At.is(ir::Reinterprets) &&
                      (elementBytes(Read) == 1 || elementBytes(T.Type) == 1 ||
                       elementBytes(Read) == elementBytes(T.Type));
  const std::optional<int64_t> Rank = C[1].constant();
  if (Rank && T.Sizes && *Rank != static_cast<int64_t>(T.Sizes->size()))
    Clash.Ranks = {*Rank, T.Sizes->size()};
  // Behind a test that the analysis cannot follow, this may be one of the
  // cases.
  if (Clash.Ranks ||
      (Read != DType::Unknown && T.Type != DType::Unknown && Read != T.Type &&
       !Recast && !(isIntegral(Read) && hasGuessedType(T))))
    I.Seen.ElementTypes.add(Clash);
  else if (Read != DType::Unknown && I.Undecided)
    I.Seen.ElementTypes.excuse(Clash.At);
}

Value RawPointers::exposeData(const Call &C) {
  const auto *T = C.Args[0].Val.as<Tensor>();
  if (!T)
    return {};
  Last = I.tick();
  Views::written(*T);
  // A temporary lasts until the end of its statement.
  I.placeOf(C.Args[0]);
  if (I.examinesValues())
    compareTypes(I, C, *T);
  Exposure &E =
      Exposures.emplace_back(Exposure{I.site(C.At), C.Args[0].At, *T});
  E.Needs = T->Memory.empty() ? 0 : T->Memory.back();
  E.IsData = true;
  E.IsFlat = C.At.Type != Kind::Accessor;
  E.Reportable = I.Reports == Reporting::Everything;
  E.UnderFlag = I.UnderFlag;
  return Value::of(RawData{{&E}});
}

Value RawPointers::exposeList(const Call &C, const Value &List) {
  const auto *T = C.Args[0].Val.as<Tensor>();
  if (!T || T->Handles.size() != 1 ||
      (T->Memory.empty() && T->Handles == T->Bases))
    return List;
  I.placeOf(C.Args[0]);
  Exposure &E =
      Exposures.emplace_back(Exposure{I.site(C.At), C.Args[0].At, *T});
  E.Needs = std::max(T->Handles[0], T->Memory.empty() ? 0 : T->Memory.back());
  E.Reportable = I.Reports == Reporting::Everything;
  Record R = List.as<Record>() ? *List.as<Record>() : Record{Kind::List};
  R.Open |= !List.as<Record>();
  R.set(Key::field(Source), Value::of(RawData{{&E}}));
  return Value::of(std::move(R));
}

Value RawPointers::copyOf(const Value &List) {
  const auto *R = List.as<Record>();
  if (!R || !R->find(Key::field(Source)))
    return List;
  Record Copy = *R;
  Copy.set(Key::field(Source), {});
  return List.with(std::move(Copy));
}

bool RawPointers::isHeld(Id Needed, ArrayRef<Operand> Others) const {
  bool Held = Shared.contains(Needed);
  const auto Seek = [&](const Value &V) {
    if (const auto *T = V.as<Tensor>())
      Held |=
          binary_search(T->Memory, Needed) || binary_search(T->Handles, Needed);
  };
  I.Steps += I.Now.size() / 16;
  if (!Held)
    I.Now.walkEverything(Seek);
  for (const Operand &Other : Others)
    I.Now.walk(Other.Val, I.Join, Seek);
  return Held;
}

void RawPointers::use(const Value &V, const Site &At, ArrayRef<Operand> Others,
                      bool Flat, bool OnHost) {
  const auto *Data = V.as<RawData>();
  if (!Data)
    return;
  for (Exposure *E : Data->Sources) {
    if (!E->Reportable)
      continue;
    const Fact Taken{E->At, E->Receiver};
    if (E->Needs && !isHeld(E->Needs, Others))
      I.Seen.DanglingPointers.add(
          {Taken, E->Of.Views.empty() ? Site() : E->Of.Views[0].Seen->Of->At,
           At, E->At.At->Name});
    else
      E->Used = true;
    if (Flat && E->IsFlat && !E->FlatUse)
      E->FlatUse = At ? At : E->At;
    // The program may have tested the device after it took the pointer.
    if (OnHost && E->IsData && Data->Sources.size() == 1 &&
        I.mayBeAccelerator(E->Of.Place) && !(I.UnderFlag > E->UnderFlag))
      I.Seen.HostReads.add({{Taken, E->Of.PlaceFrom, At, E->At.At->Name},
                            E->Of.Place == Device::Either});
  }
}

/// Whether `Statement` is `total += p[i]` or `p[i] *= k`, for which the order
/// of the elements does not matter.
static bool ignoresOrder(const Node &Statement, const Node &Element) {
  if (Statement.Code != Op::Statement || !Statement.size() ||
      Statement[0].Code != Op::Unknown || Statement[0].size() != 2 ||
      Statement[0][1].Code != Op::Change)
    return false;
  bool Indexes = false;
  ir::walk(Statement, [&](const Node &N) {
    Indexes |= N.Code == Op::Library && N.Name == "operator[]" &&
               N.Children[0]->size() && Element[0].size() &&
               N[0][0].Number != Element[0][0].Number;
  });
  return !Indexes;
}

std::optional<Value> RawPointers::act(const Call &C, Action Does) {
  const auto *Data = C.Args.empty() ? nullptr : C.Args[0].Val.as<RawData>();
  if (!Data || (Does != Action::Element && Does != Action::Advance))
    return std::nullopt;
  if (C.Args.size() > 1)
    I.Kernels.useNumber(C[1], C.At);
  // The first element is where it should be, and a product is a stride.
  const Node *Index = C.Args.size() > 1 ? C.Args[1].At : nullptr;
  while (Index && Index->Code == Op::Narrow)
    Index = Index->Children[0];
  const bool Strides = Index && Index->Code == Op::Binary && Index->Name == "*";
  const Tensor &T = Data->Sources[0]->Of;
  const bool Flat = C[1].constant() != 0 && !(Strides && !T.Permuted) &&
                    !(T.Permuted && Does == Action::Element &&
                      ignoresOrder(*I.Statement, C.At));
  if (Flat)
    for (Exposure *E : Data->Sources)
      if (E->IsFlat && E->Reportable && !E->FlatUse)
        E->FlatUse = I.site(C.At);
  if (Does == Action::Element)
    return C[0];
  return C.At.Type == Kind::Int ? I.symbol() : yieldValue(I, C, C[0]);
}

void RawPointers::touch(const Value &Place) {
  if (Place.as<RawData>())
    use(Place, I.site(*I.Statement), {}, /*Flat=*/false, /*OnHost=*/true);
}

void RawPointers::pass(const Call &C, bool OnHost) {
  if (Exposures.empty())
    return;
  for (const Operand &Arg : C.Args) {
    const auto *List = Arg.Val.as<Record>();
    use(List ? List->field(Source) : Arg.Val, I.site(C.At), C.Args,
        /*Flat=*/true, OnHost);
  }
}

void RawPointers::leave(const Value &V, const Value &Result) {
  const auto *Data = V.as<RawData>();
  if (Data && (!Result.isUnknown() ||
               none_of(Data->Sources, std::mem_fn(&Exposure::Used))))
    use(V, {}, Operand{nullptr, Result, {}}, /*Flat=*/false, /*OnHost=*/false);
}

void RawPointers::share(const Tensor &T) {
  Shared.insert(T.Memory.begin(), T.Memory.end());
  Shared.insert(T.Handles.begin(), T.Handles.end());
}

void RawPointers::askedLayout(const Tensor &T) {
  Asked.insert(T.Handles.begin(), T.Handles.end());
}

void RawPointers::finish() {
  for (const Exposure &E : Exposures)
    if (E.FlatUse && E.Of.Contiguous == Tri::No &&
        none_of(E.Of.Handles,
                [&](Id Handle) { return Asked.contains(Handle); }))
      I.Seen.StridedReads.add(
          {{E.At, E.Receiver}, E.Of.StridedFrom, E.FlatUse});
}

} // namespace torchtidy::analysis
