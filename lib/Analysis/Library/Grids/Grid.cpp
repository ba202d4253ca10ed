//===- Grid.cpp - What images and matrices have in common -----------------===//

#include "Analysis/Library/Grids/Grid.h"

using namespace llvm;

namespace torchtidy::analysis {

/// The first three are also an image's own members.
static constexpr std::pair<StringLiteral, Value Grid::*> Fields[] = {
    {parameters::Data, &Grid::Data},
    {parameters::GridRows, &Grid::Rows},
    {parameters::GridColumns, &Grid::Columns},
    {"$channels", &Grid::Channels},
    {"$depth", &Grid::Depth},
    {"$gap", &Grid::Gap},
    {"$by-columns", &Grid::ByColumns}};

Grid::Grid(const Value &V) {
  if (const auto *R = V.as<Record>())
    for (const auto &[Name, Member] : Fields)
      this->*Member = R->field(Name);
}

Value Grid::record(Kind Is) const {
  Record R{Is};
  for (const auto &[Name, Member] : Fields)
    if (!(this->*Member).isUnknown())
      R.set(Key::field(Name), this->*Member);
  // A matrix's elements are not followed.
  R.Open = true;
  return Value::of(std::move(R));
}

Value Grid::describedData(Kind Is) const {
  if (!Data.as<Pointer>())
    return Data;
  Grid Description = *this;
  Description.Data = {};
  Pointer Described = *Data.as<Pointer>();
  Described.Holds = Description.record(Is);
  return Value::of(std::move(Described));
}

const RawData *wrappedData(const Value &V) {
  const auto *R = V.as<Record>();
  const Value *Data = R && (R->Is == Kind::Image || R->Is == Kind::Buffer)
                          ? R->find(Key::field(parameters::Data))
                          : nullptr;
  return Data ? Data->as<RawData>() : nullptr;
}

Grid measure(Machine &I, const Operand &Of) {
  Grid G(Of.Val);
  const bool IsImage = Of.kind() != Kind::Buffer;
  const Address *At = onlyTarget(Of.Place);
  // A later argument of the same call may have asked first.
  const Grid Since(At ? I.read(Of.Place) : Value());
  const auto IsMissing = [](const Value &V) {
    return V.isUnknown() || V.isEmpty();
  };
  bool Changed = false;
  const auto Give = [&](Value Grid::*Field, Kind Type) {
    if (IsMissing(G.*Field)) {
      G.*Field = IsMissing(Since.*Field) ? I.unknown(Type) : Since.*Field;
      Changed = true;
    }
  };
  Give(&Grid::Rows, Kind::Int);
  Give(&Grid::Columns, Kind::Int);
  if (IsImage)
    Give(&Grid::Channels, Kind::Int);
  if (IsImage || Of.At->is(ir::Borrows))
    Give(&Grid::Data, Kind::Pointer);

  // One element must not speak for its neighbours, nor a base for its class.
  const auto *Old = Of.Val.as<Record>();
  if (Changed && At && !(Old && Old->Class) &&
      none_of(At->Path, [](const Key &K) { return K.Is == Key::Rest; }))
    I.write(Of.Place, G.record(IsImage ? Kind::Image : Kind::Buffer));
  return G;
}

bool readsHeader(const Call &C, std::optional<Action> Does) {
  return (C.At.On == Kind::Image || C.At.On == Kind::Buffer) &&
         is_contained({Action::GridRows, Action::GridColumns, Action::GridData,
                       Action::GridHeader, Action::ImageChannels,
                       Action::ImageSize, Action::ImageStep,
                       Action::ImageIsPacked, Action::CropImage,
                       Action::CropColumns, Action::ShareImage},
                      Does);
}

std::optional<Value> actOnGrid(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::GridRows:
  case Action::GridColumns: {
    const Grid G = measure(I, C.Args[0]);
    Value Length = Does == Action::GridRows ? G.Rows : G.Columns;
    Length.From = &C.At;
    return Length;
  }
  case Action::GridHeader:
    return yieldValue(I, C, I.unknown(C.At.Type));
  default:
    return C.At.On == Kind::Buffer || Does == Action::NewMatrix
               ? actOnMatrix(I, C, Does)
               : actOnImage(I, C, Does);
  }
}

} // namespace torchtidy::analysis
