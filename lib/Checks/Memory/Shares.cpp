//===- Shares.cpp - How much of a tensor a view covers --------------------===//

#include "Checks/Memory/Shares.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// Stands for the share of a few elements of a dimension of unknown size.
constexpr float Sliver = 1.0F / 1024;
/// A constant prefix longer than this is a split of the data, not a sample.
constexpr int64_t MaxSliverLength = 1024;
/// One that ends this early takes fields, such as the rotation of a pose.
constexpr int64_t MaxFields = 7;
/// A blank of this constant length, cut to a count, was made for the worst
/// case.
constexpr int64_t MinCapacity = 1024;
constexpr float UsualFill = 0.125F;

/// What made a tensor, as far as that hints at sizes which are not known.
struct Made : Mark {
  enum Form : uint8_t {
    ByLayer,  ///< Its first dimension is a batch.
    Blank,    ///< It is there to be filled.
    ByLookup, ///< It is rows of a table, whose columns are few.
    Inverted, ///< It is, or views, the inverse of a matrix such as a pose.
    Repeated, ///< It is a view with more elements than its storage.
    FromStep, ///< It comes from one step of a sequence whose rank is unknown.
  };
};

bool isMade(const Tensor &T, Made::Form How) { return T.Tags.find<Made>(How); }

bool isOneStep(const Cut &C) { return C.Is == Cut::Window && C.Length == 1; }

/// `Few` says that the elements are few even if the extent is unknown.
float partOf(const Cut &C, std::optional<int64_t> Length, bool Few) {
  const std::optional<int64_t> Extent = C.Extent.atMost();
  if (Length && (Extent > 0 || Length == Extent))
    return Length >= Extent
               ? 1
               : static_cast<float>(*Length) / static_cast<float>(*Extent);
  return Few ? Sliver : 1;
}

float element(const Cut &C, const Tensor &Of) {
  // The call throws, so there is no view.
  if (const auto *Index = C.Start.as<Number>(); Index && C.Extent.number())
    if (const std::optional<Number> Past = Index->minus(*C.Extent.number());
        Past && Past->constant() >= 0)
      return 1;
  // `out[0]` of unknown size is most often a batch of one, or one field of few.
  const int64_t Position = C.Start.constant().value_or(-1);
  const float AtMost =
      1 / (static_cast<float>(std::max<int64_t>(Position, 0)) + 1);
  if (!C.Extent.atMost() && !C.Extent.isVariable() &&
      AtMost <= SmallShareOfUnknown)
    return AtMost;
  const bool IsColumn =
      isMade(Of, Made::ByLookup) && C.Dim != 0 && C.Start.constant();
  return partOf(C, 1, C.Extent.isVariable() || (Position < 0 && !IsColumn));
}

/// The part of the dimension that a length such as `t.size(0) / 10` is.
float fraction(const Cut &C, const Tensor &Of, Number Length) {
  float Part = 1;
  const Quantity *Whole = nullptr;
  while (Length.terms().size() == 1) {
    Part *= static_cast<float>(Length.terms()[0].Scale);
    Whole = Length.terms()[0].Of;
    if (Whole->Is != Quantity::Quotient)
      break;
    Part /= static_cast<float>(Whole->Argument);
    Length = Whole->Dividend;
  }
  const bool OfThisSize =
      Whole && ((C.Extent.number() && C.Extent.number()->scaleOf(Whole)) ||
                (Whole->Is == Quantity::Size &&
                 (C.Extent.isVariable() || Whole->Of == Of.shapeName())));
  return OfThisSize && Part > 0 && Part < 1 ? Part : 1;
}

void window(const Cut &C, const Tensor &Of, Share &S) {
  std::optional<int64_t> Length = C.Length;
  const auto *First = C.Start.as<Number>(), *End = C.End.as<Number>();
  // A tail, counted from some size. Any `k - 1` is more likely to drop a
  // kernel's padding.
  if (!Length && First && C.End.isEmpty() && First->offset() < -1 &&
      C.Stride > 0)
    Length = divideCeilSigned(-First->offset(), C.Stride);
  if (!Length && End && !End->constant()) {
    if (isMade(Of, Made::Blank) && C.Extent.constant() >= MinCapacity &&
        End->terms()[0].Scale > 0 && End->offset() <= MaxFields &&
        (C.Start.isEmpty() || C.Start.constant() == 0))
      S.Part *= UsualFill;
    if (const float Part = fraction(C, Of, *End);
        Part < 1 && !C.Extent.constant()) {
      S.Part *= Part;
      S.Proportional = true;
    }
  }
  if (!Length && C.Stride > 1)
    S.Part /= static_cast<float>(C.Stride);
  const bool Moves = !C.Start.isEmpty() && C.Start.constant().value_or(-1) < 0;
  const bool Long =
      C.Extent.isVariable() ||
      (C.Dim == 0 &&
       (isMade(Of, Made::ByLayer) ||
        C.Start.constant().value_or(0) + Length.value_or(0) > MaxFields));
  S.Part *= partOf(C, Length,
                   Length && (Moves || (Long && Length <= MaxSliverLength)));
}

} // namespace

Shares::Shares(Watch &W) {
  std::array<Made *, 6> Tag;
  for (const Made::Form How : {Made::ByLayer, Made::Blank, Made::ByLookup,
                               Made::Inverted, Made::Repeated, Made::FromStep})
    Tag[How] = W.mark<Made>(Mark::OnEveryPath, How);
  W.OnLibrary.Produced += [&M = W.X.M, Tag](const Product &P, const Tensor &T,
                                            Marks &Tags) {
    const auto Follows = [&](Made::Form How) {
      return !P.Inputs.empty() && isMade(tensorOf(P.Inputs[0]), How);
    };
    if (!T.Sizes && (Follows(Made::FromStep) || any_of(P.Cuts, isOneStep)))
      Tags.add(Tag[Made::FromStep]);
    if (P.Aliases == Tri::Yes && P.Rules &&
        (Follows(Made::Repeated) || P.Rules->Shape == ShapeRule::Expand ||
         P.Rules->Shape == ShapeRule::Other))
      return Tags.add(Tag[Made::Repeated]);
    if (P.AsLayer)
      return Tags.add(Tag[Made::ByLayer]);
    if (!P.Rules)
      return;
    if (M.has(P.By.Name, Trait::Blank))
      return Tags.add(Tag[Made::Blank]);
    if (M.has(P.By.Name, Trait::Inverts) ||
        (P.Aliases == Tri::Yes && Follows(Made::Inverted)))
      return Tags.add(Tag[Made::Inverted]);
    if (M.has(P.By.Name, Trait::LooksUp) && P.By.integer(parameters::Dim) == 0)
      return Tags.add(Tag[Made::ByLookup]);
    if ((P.Rules->Shape == ShapeRule::Same ||
         P.Rules->Shape == ShapeRule::Broadcast) &&
        !P.Inputs.empty() && (P.Inputs.size() == 1 || Follows(Made::ByLayer)))
      for (const Made::Form How :
           {Made::ByLayer, Made::Blank, Made::ByLookup, Made::Inverted})
        if (Follows(How))
          Tags.add(Tag[How]);
  };
}

Share Shares::of(const Product &P) {
  const Tensor &Of = tensorOf(P.Inputs[0]);
  Share S;
  if (isMade(Of, Made::Repeated))
    return S;
  if ((isMade(Of, Made::Inverted) || isMade(Of, Made::FromStep)) &&
      !elementCount(Of.Sizes) && all_of(P.Cuts, [](const Cut &C) {
        return C.Start.isEmpty() || C.Start.constant();
      }))
    return S;
  for (const Cut &C : P.Cuts)
    switch (C.Is) {
    case Cut::Element:
      S.Part *= element(C, Of);
      if (const auto *N = C.Start.as<Number>(); N && N->loop())
        S.Sweeps.emplace_back(N->loop(), element(C, Of));
      break;
    case Cut::Window:
      window(C, Of, S);
      break;
    case Cut::Pieces:
    case Cut::Chunks:
      S.Listed = true;
      S.Part *= C.Is == Cut::Chunks && C.Stride > 0 && !C.Length
                    ? 1 / static_cast<float>(C.Stride)
                    : partOf(C, C.Length, C.Extent.isVariable() && C.Length);
      break;
    case Cut::Diagonal:
      S.Part *= partOf(C, 1, /*Few=*/true);
      break;
    }
  return S;
}

} // namespace torchtidy::checks
