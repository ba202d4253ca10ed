//===- Constraints.cpp - What tests have shown of numbers -----------------===//

#include "Analysis/Domain/Constraints.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <numeric>

using namespace llvm;

namespace torchtidy::analysis {

/// Past this many, the oldest is forgotten.
static constexpr size_t MaxBounds = 48;

/// The `Sum` and `Factor` for which `N` is `Factor * Sum + N.offset()`.
static std::pair<Number, int64_t> normalise(const Number &N) {
  int64_t Factor = 0;
  for (const Term &T : N.terms())
    Factor = std::gcd(Factor, T.Scale);
  if (N.terms().back().Scale < 0)
    Factor = -Factor;
  if (Factor == 1)
    return {N.withOffset(0), 1};
  SmallVector<Term> Terms(N.terms());
  for (Term &T : Terms)
    T.Scale /= Factor;
  return {Number(Terms, 0), Factor};
}

Bound Bound::within(const Number &N, Interval Range, const Site &From) {
  auto [Sum, Factor] = normalise(N);
  Range = Range + Interval::point(N.offset()) * Interval::point(-1);
  if (Factor < 0)
    Range = Range * Interval::point(-1);
  if (Range.Low != INT64_MIN)
    Range.Low = divideCeilSigned(Range.Low, std::abs(Factor));
  if (Range.High != INT64_MAX)
    Range.High = divideFloorSigned(Range.High, std::abs(Factor));
  return {std::move(Sum), Range, std::nullopt, From};
}

Bound Bound::nonZero(const Number &N) {
  Bound Zero = within(N, Interval::point(0));
  return {std::move(Zero.Sum), {}, Zero.Range.constant()};
}

const Bound *Constraints::find(const Number &Sum) const {
  for (const Bound &B : bounds())
    if (B.Sum.terms().back().Of == Sum.terms().back().Of && B.Sum == Sum)
      return &B;
  return nullptr;
}

Interval Constraints::rangeOfParts(const Number &N) const {
  const auto Own = [&](const Quantity &Q) {
    for (const Bound &B : bounds())
      if (B.Sum.terms().size() == 1 && B.Sum.terms()[0].Of == &Q)
        return meet(Q.Range, B.Range);
    return Q.Range;
  };
  Interval Total = Interval::point(N.offset());
  for (const Term &T : N.terms()) {
    Interval One = Own(*T.Of);
    if (T.Of->Is == Quantity::Product) {
      Interval Factors = Interval::point(1);
      for (const Quantity *Factor : T.Of->From)
        Factors = Factors * Own(*Factor);
      One = meet(One, Factors);
    }
    Total = Total + One * Interval::point(T.Scale);
  }
  return Total;
}

Interval Constraints::range(const Number &N) const {
  Interval Best = rangeOfParts(N);
  for (const Bound &B : N.constant() ? ArrayRef<Bound>() : bounds())
    for (const Term &T : B.Sum.terms()) {
      const int64_t Scale = N.scaleOf(T.Of);
      if (B.Sum.terms().size() == 1 || !Scale || Scale % T.Scale)
        continue;
      if (const std::optional<Number> Rest = N.plus(B.Sum, -Scale / T.Scale))
        Best = meet(Best, rangeOfParts(*Rest) +
                              B.Range * Interval::point(Scale / T.Scale));
    }
  return Best;
}

Interval Constraints::difference(const Number &A, const Number &B) const {
  const std::optional<Number> Gap = A.minus(B);
  return Gap ? range(*Gap) : Interval();
}

bool Constraints::isNonZero(const Number &N) const {
  if (!range(N).contains(0))
    return true;
  if (N.constant())
    return false;
  const Bound Wanted = Bound::nonZero(N);
  const Bound *Old = find(Wanted.Sum);
  return !Wanted.Not || (Old && Old->Not == Wanted.Not);
}

void Constraints::replace(std::vector<Bound> All) {
  const auto New = makeIntrusiveRefCnt<Shared>();
  New->All = std::move(All);
  Known = New;
}

bool Constraints::assume(Bound Fact) {
  const Interval Before = range(Fact.Sum);
  const Bound *Old = find(Fact.Sum);
  Fact.Range = meet(Fact.Range, Before);
  const std::optional<int64_t> OldNot = Old ? Old->Not : std::nullopt;
  for (const std::optional<int64_t> Not : {Fact.Not, OldNot, Fact.Not})
    if (Not == Fact.Range.Low)
      ++Fact.Range.Low;
    else if (Not == Fact.Range.High)
      --Fact.Range.High;
  if (Fact.Range.isEmpty())
    return false;
  if (!Fact.Not || !Fact.Range.contains(*Fact.Not))
    Fact.Not = OldNot && Fact.Range.contains(*OldNot) ? OldNot : std::nullopt;
  if (Fact.Range == Before && Fact.Not == OldNot)
    return true;
  std::vector<Bound> All;
  All.reserve(bounds().size() + 1);
  for (const Bound &B : bounds().take_back(MaxBounds))
    if (&B != Old)
      All.push_back(B);
  All.push_back(std::move(Fact));
  replace(std::move(All));
  return true;
}

void Constraints::join(const Constraints &Other) {
  if (sameAs(Other))
    return;
  std::vector<Bound> Common;
  for (const auto [I, Mine] : enumerate(bounds()))
    if (const Bound *Theirs =
            I < Other.bounds().size() && Other.bounds()[I].Sum == Mine.Sum
                ? &Other.bounds()[I]
                : Other.find(Mine.Sum)) {
      Bound Both{Mine.Sum, analysis::join(Mine.Range, Theirs->Range),
                 agreed(Mine.Not, Theirs->Not),
                 earlier(Mine.From, Theirs->From)};
      if (Both.Not || !Both.Range.isAll())
        Common.push_back(std::move(Both));
    }
  replace(std::move(Common));
}

bool Constraints::operator==(const Constraints &O) const {
  return std::is_permutation(bounds().begin(), bounds().end(),
                             O.bounds().begin(), O.bounds().end());
}

void Constraints::print(raw_ostream &OS) const {
  for (const Bound &B : bounds()) {
    if (B.Range.Low != INT64_MIN)
      OS << B.Range.Low << "<=";
    B.Sum.print(OS);
    if (B.Range.High != INT64_MAX)
      OS << "<=" << B.Range.High;
    if (B.Not)
      OS << "!=" << *B.Not;
    OS << ';';
  }
}

} // namespace torchtidy::analysis
