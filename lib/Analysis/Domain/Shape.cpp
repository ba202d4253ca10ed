//===- Shape.cpp - A tensor's sizes ---------------------------------------===//

#include "Analysis/Domain/Shape.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace torchtidy::analysis {

std::optional<int64_t> Size::atMost() const {
  if (!Length || Length->constant())
    return constant();
  const Quantity &Only = *Length->terms()[0].Of;
  return *Length == Number(Only) && Only.Range.High != INT64_MAX
             ? std::optional(Only.Range.High)
             : std::nullopt;
}

void Size::print(raw_ostream &OS) const {
  if (Length)
    Length->print(OS);
  else
    OS << '?';
}

Size join(const Size &A, const Size &B) {
  return {agreed(A.number(), B.number()), A.isVariable() && B.isVariable()};
}

std::optional<size_t> axis(const Shape &Sizes, std::optional<int64_t> Dim,
                           int64_t Extra) {
  if (!Sizes || !Dim)
    return std::nullopt;
  const int64_t Rank = static_cast<int64_t>(Sizes->size()) + Extra;
  if (*Dim < -Rank || *Dim >= Rank)
    return std::nullopt;
  return *Dim < 0 ? *Dim + Rank : *Dim;
}

std::optional<int64_t> elementCount(const Shape &Sizes, bool AtMost) {
  if (!Sizes)
    return std::nullopt;
  std::optional<int64_t> Count = 1;
  for (const Size &One : *Sizes) {
    const std::optional<int64_t> N = AtMost ? One.atMost() : One.constant();
    Count = N ? checkedMul(*Count, *N) : std::nullopt;
    // The cap leaves room to multiply by an element's size.
    if (!Count || *Count >> 56)
      return std::nullopt;
  }
  return Count;
}

Dims *Geometry::trailing(size_t Count) {
  if (Sizes)
    return Sizes->size() >= Count ? &*Sizes : nullptr;
  Tail.insert(Tail.begin(), Count - std::min(Count, Tail.size()), Size());
  return &Tail;
}

void Geometry::fixRank(size_t Rank) {
  Sizes = Dims(ArrayRef(*trailing(Rank)).take_back(Rank));
  Tail.clear();
  Batched = MayBeScalar = false;
}

void Geometry::join(const Geometry &Other) {
  MayBeScalar |= Other.MayBeScalar || isScalar() || Other.isScalar();
  Batched &= Other.Batched && Tail.size() == Other.Tail.size();
  Dims Common(last().take_back(Other.last().size()));
  for (auto [Mine, Theirs] : zip(reverse(Common), reverse(Other.last())))
    Mine = analysis::join(Mine, Theirs);
  if (!Sizes || !Other.Sizes || Sizes->size() != Other.Sizes->size())
    Sizes.reset();
  (Sizes ? *Sizes : Tail) = std::move(Common);
  MayBeScalar &= !Sizes;
  ShapeName = agreed(ShapeName, Other.ShapeName);
  SizesFrom = earlier(SizesFrom, Other.SizesFrom);
}

bool Geometry::operator==(const Geometry &O) const {
  return std::tie(Sizes, ShapeName, Tail, Batched, MayBeScalar) ==
         std::tie(O.Sizes, O.ShapeName, O.Tail, O.Batched, O.MayBeScalar);
}

void Geometry::print(raw_ostream &OS) const {
  if (!Sizes && none_of(Tail, std::mem_fn(&Size::number)))
    return;
  OS << (Sizes ? " sizes=" : " sizes=...,");
  interleave(last(), OS, [&](const Size &One) { One.print(OS); }, ",");
}

} // namespace torchtidy::analysis
