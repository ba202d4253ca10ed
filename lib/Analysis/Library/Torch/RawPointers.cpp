//===- RawPointers.cpp - Pointers into tensors ----------------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

const Exposure &Machine::expose(const Call &C, bool IsData) {
  // A temporary lasts until the end of its statement.
  placeOf(C.Args[0]);
  const Exposure &E = Exposures.emplace_back(Exposure{
      site(C.At), tick(), C.Args[0].At, tensorOf(C.Args[0].Val), IsData});
  if (IsData)
    Now.mayWrite(E.Of);
  OnLibrary.Exposed(C, E);
  return E;
}

Value exposeList(Machine &I, const Call &C, Record List) {
  const auto *T = C.Args[0].Val.as<Tensor>();
  // A caller's own tensor outlives the list.
  if (T && T->Handles.size() == 1 &&
      !(T->Memory.empty() && T->Handles == T->Bases))
    List.set(Key::field(ListSource),
             Value::of(RawData{{&I.expose(C, /*IsData=*/false)}}));
  return Value::of(std::move(List));
}

Value ownedCopy(const Value &List) {
  const auto *R = List.as<Record>();
  const auto IsLink = [](const auto &Slot) {
    return Slot.first.Name == ListSource || Slot.first.Name == ListShape;
  };
  if (!R || none_of(R->Slots, IsLink))
    return List;
  Record Copy = *R;
  erase_if(Copy.Slots, IsLink);
  return List.with(std::move(Copy));
}

std::optional<Value> actOnExposure(Machine &I, const Call &C, Action Does) {
  if (C.Args.empty())
    return std::nullopt;
  if (const auto *Data = C.Args[0].Val.as<RawData>();
      Data && Does == Action::Element)
    return C.At.Type == Kind::Accessor && Data->Dim
               ? C[0].with(RawData{Data->Sources, *Data->Dim + 1})
               : C[0];
  if (C.Args[0].Val.as<RawData>() && Does == Action::Advance)
    return C.At.Type == Kind::Int ? I.amount() : yieldValue(I, C, C[0]);

  const auto *List = C.Args[0].Val.as<Record>();
  const std::optional<int64_t> Name =
      List ? List->field(ListShape).constant() : std::nullopt;
  const std::optional<int64_t> Dim =
      Does == Action::Element ? C[1].constant()
      : Does == Action::Front ? std::optional<int64_t>(0)
      : Does == Action::Back  ? std::optional<int64_t>(-1)
                              : std::nullopt;
  if (!Name || (!Dim && Does != Action::Length && Does != Action::Element))
    return std::nullopt;
  I.OnLibrary.PointersPassed(C, /*OnHost=*/false);
  // A size at an unknown position is the same as no other.
  const Id Shape =
      Dim || Does == Action::Length ? static_cast<Id>(*Name) : I.tick();
  return yieldValue(
      I, C,
      Value::of(Number(I.Numbers.property(
          Does == Action::Length ? Quantity::Rank : Quantity::Size, Shape,
          Dim.value_or(0)))));
}

} // namespace torchtidy::analysis
