//===- Tensor.cpp - What is known of a tensor -----------------------------===//

#include "Analysis/Domain/Tensor.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace torchtidy::analysis {

const Storage *Aliasing::storage() const {
  const Storage *Only = nullptr;
  for (const Storage *S : Memory)
    if (!S->Sometimes && std::exchange(Only, S))
      return nullptr;
  return Only;
}

void Aliasing::join(const Aliasing &Other) {
  Identity = agreed(Identity, Other.Identity);
  Born = std::min(Born, Other.Born);
  unite(Handles, Other.Handles);
  unite(Bases, Other.Bases);
  unite(Kin, Other.Kin);
  MayBeCopy |= Other.MayBeCopy;
  if (Memory == Other.Memory)
    return;
  decltype(Memory) Both;
  std::set_union(
      Memory.begin(), Memory.end(), Other.Memory.begin(), Other.Memory.end(),
      std::back_inserter(Both),
      [](const auto *A, const auto *B) { return A->Born < B->Born; });
  Memory = std::move(Both);
}

bool Aliasing::operator==(const Aliasing &O) const {
  return std::tie(Identity, Born, Handles, Bases, Kin, Memory, MayBeCopy) ==
         std::tie(O.Identity, O.Born, O.Handles, O.Bases, O.Kin, O.Memory,
                  O.MayBeCopy);
}

void Aliasing::print(raw_ostream &OS) const {
  // A storage is named for the line that allocated it.
  if (storage() && storage()->At && !MayBeCopy)
    OS << " storage=" << storage()->At.span().Line;
}

bool mayShareBase(const Aliasing &A, const Aliasing &B) {
  return intersects(A.Bases, B.Bases) || intersects(A.Bases, B.Kin) ||
         intersects(A.Kin, B.Bases) || intersects(A.Kin, B.Kin);
}

void Autograd::strip() {
  Attachment = Graph::None;
  Presumed = false;
  History = nullptr;
  Spent = Tri::No;
  SpentBy = nullptr;
}

void Autograd::join(const Autograd &Other, const GraphMerger &Merge) {
  // A tensor without a history has no say in whether the history is spent.
  const bool Mine = Attachment == Graph::Attached,
             Theirs = Other.Attachment == Graph::Attached;
  Spent = Mine == Theirs ? analysis::join(Spent, Other.Spent)
          : Mine         ? Spent
                         : Other.Spent;
  if (Attachment != Other.Attachment)
    Attachment = Mine || Theirs ? Graph::Attached : Graph::Unknown;
  Presumed |= Other.Presumed;
  History = Merge(History, Other.History);
  SpentBy = later(SpentBy, Other.SpentBy);
  Detached |= Other.Detached;
  IsGradient |= Other.IsGradient;
  Registered |= Other.Registered;
  unite(Owners, Other.Owners);
}

bool Autograd::operator==(const Autograd &O) const {
  return std::tie(Attachment, Presumed, History, Spent, SpentBy, Detached,
                  IsGradient, Registered, Owners) ==
         std::tie(O.Attachment, O.Presumed, O.History, O.Spent, O.SpentBy,
                  O.Detached, O.IsGradient, O.Registered, O.Owners);
}

void Autograd::print(raw_ostream &OS) const {
  if (Attachment != Graph::Unknown && !Presumed)
    OS << " grad=" << (Attachment != Graph::None);
}

void Element::join(const Element &Other) {
  Type = agreed(Type, Other.Type);
  TypeFrom = earlier(TypeFrom, Other.TypeFrom);
}

void Element::print(raw_ostream &OS) const {
  if (Type != DType::Unknown)
    OS << " dtype=" << dtypeName(Type);
}

void Placement::join(const Placement &Other) {
  Place = agreed(Place, Other.Place);
  PlaceFrom = earlier(PlaceFrom, Other.PlaceFrom);
}

void Placement::print(raw_ostream &OS) const {
  if (Place == Device::Host || Place == Device::Accelerator)
    OS << " device=" << (Place == Device::Host ? "cpu" : "gpu");
}

void Layout::join(const Layout &Other) {
  Contiguous = analysis::join(Contiguous, Other.Contiguous);
  Permuted &= Other.Permuted;
  OwnsBuffer |= Other.OwnsBuffer;
  StridedFrom = earlier(StridedFrom, Other.StridedFrom);
}

bool Layout::operator==(const Layout &O) const {
  return std::tie(Contiguous, Permuted, OwnsBuffer) ==
         std::tie(O.Contiguous, O.Permuted, O.OwnsBuffer);
}

void Layout::print(raw_ostream &OS) const {
  if (Contiguous != Tri::Maybe)
    OS << " contiguous=" << (Contiguous == Tri::Yes);
  if (OwnsBuffer)
    OS << " owns-buffer=1";
}

void Contents::join(const Contents &Other) {
  Values = agreed(Values, Other.Values);
  Activated = agreed(Activated, Other.Activated);
  ActivatedAt = earlier(ActivatedAt, Other.ActivatedAt);
}

void Tensor::join(const Tensor &Other, const GraphMerger &Merge) {
  Aliasing::join(Other);
  Autograd::join(Other, Merge);
  Element::join(Other);
  Placement::join(Other);
  Geometry::join(Other);
  Layout::join(Other);
  Contents::join(Other);
  Tags.join(Other.Tags);
  // A store under a condition may copy each mark, and so double their number.
  constexpr size_t MaxAlike = 32;
  Tags.limit(MaxAlike);
}

bool Tensor::operator==(const Tensor &O) const {
  return Aliasing::operator==(O) && Autograd::operator==(O) &&
         Element::operator==(O) && Placement::operator==(O) &&
         Geometry::operator==(O) && Layout::operator==(O) &&
         Contents::operator==(O) && Tags == O.Tags;
}

void Tensor::describe(raw_ostream &OS) const {
  Element::print(OS);
  Placement::print(OS);
  Autograd::print(OS);
  Geometry::print(OS);
  Layout::print(OS);
  Aliasing::print(OS);
}

} // namespace torchtidy::analysis
