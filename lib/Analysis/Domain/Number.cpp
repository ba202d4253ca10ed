//===- Number.cpp - Sizes, indices and counters ---------------------------===//

#include "Analysis/Domain/Number.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Longer sums and products prove nothing in practice.
static constexpr size_t MaxTerms = 6;

static bool isInfinite(int64_t N) { return N == INT64_MIN || N == INT64_MAX; }

Interval operator+(Interval A, Interval B) {
  const auto Add = [](int64_t X, int64_t Y, int64_t Open) {
    return isInfinite(X) || isInfinite(Y) ? Open
                                          : checkedAdd(X, Y).value_or(Open);
  };
  return {Add(A.Low, B.Low, INT64_MIN), Add(A.High, B.High, INT64_MAX)};
}

Interval operator*(Interval A, Interval B) {
  Interval Hull{INT64_MAX, INT64_MIN};
  for (const int64_t X : {A.Low, A.High})
    for (const int64_t Y : {B.Low, B.High}) {
      const int64_t Open = (X < 0) == (Y < 0) ? INT64_MAX : INT64_MIN;
      Hull = join(Hull, Interval::point(!X || !Y ? 0
                                        : isInfinite(X) || isInfinite(Y)
                                            ? Open
                                            : checkedMul(X, Y).value_or(Open)));
    }
  return isInfinite(Hull.Low) && Hull.constant() ? Interval() : Hull;
}

Number::Number(ArrayRef<Term> Sorted, int64_t Offset) : Offset(Offset) {
  if (Sorted.empty())
    return;
  const auto New = makeIntrusiveRefCnt<Shared>();
  New->Terms.assign(Sorted);
  Sum = New;
}

Number Number::withOffset(int64_t Other) const {
  Number Moved = *this;
  Moved.Offset = Other;
  return Moved;
}

int64_t Number::scaleOf(const Quantity *Q) const {
  for (const Term &T : terms())
    if (T.Of == Q)
      return T.Scale;
  return 0;
}

Id Number::born() const {
  Id Last = 0;
  for (const Term &T : terms())
    Last = std::max(Last, T.Of->Born);
  return Last;
}

Id Number::loop() const {
  Id Innermost = 0;
  for (const Term &T : terms())
    if (T.Of->Is == Quantity::Counter)
      Innermost = std::max(Innermost, T.Of->Of);
  return Innermost;
}

std::optional<Number> Number::plus(const Number &Other, int64_t Scale) const {
  const auto Constant = checkedMulAdd(Other.Offset, Scale, Offset);
  if (!Constant || isInfinite(*Constant))
    return std::nullopt;
  if (!Other.Sum)
    return withOffset(*Constant);
  SmallVector<Term, MaxTerms> Total(terms());
  for (const Term &T : Other.terms()) {
    auto *At = partition_point(Total, [&](const Term &Mine) {
      return Mine.Of->Serial < T.Of->Serial;
    });
    if (At == Total.end() || At->Of != T.Of)
      At = Total.insert(At, {T.Of, 0});
    const auto New = checkedMulAdd(T.Scale, Scale, At->Scale);
    if (!New || isInfinite(*New))
      return std::nullopt;
    At->Scale = *New;
  }
  erase_if(Total, [](const Term &T) { return !T.Scale; });
  if (Total.size() > MaxTerms)
    return std::nullopt;
  return Number(Total, *Constant);
}

static void printQuantity(const Quantity &Q, raw_ostream &OS) {
  if (Q.Is != Quantity::Product)
    OS << 's' << Q.Serial;
  else
    interleave(
        Q.From, OS, [&](const Quantity *F) { printQuantity(*F, OS); }, "*");
}

void Number::print(raw_ostream &OS) const {
  for (const auto [Index, T] : enumerate(terms())) {
    OS << (T.Scale < 0 ? "-" : Index ? "+" : "");
    if (std::abs(T.Scale) != 1)
      OS << std::abs(T.Scale) << '*';
    printQuantity(*T.Of, OS);
  }
  if (Offset || !Sum)
    OS << (Sum && Offset > 0 ? "+" : "") << Offset;
}

Quantity &Quantities::fresh(Quantity::Form Is, ArrayRef<Number> From) {
  Quantity &Q = All.emplace_back();
  Q.Is = Is;
  Q.Serial = Q.Born = Time.tick();
  for (const Number &Operand : From)
    for (const Term &T : Operand.terms())
      Q.From.push_back(T.Of);
  return Q;
}

const Quantity &Quantities::property(Quantity::Form Is, Id Of, int64_t Dim) {
  const Quantity *&Known = Properties[{Of, Is, Dim}];
  if (Known)
    return *Known;
  Quantity &Q = fresh(Is);
  Q.Born = Q.Of = Of;
  Q.Argument = Dim;
  if (Is != Quantity::Type)
    Q.Range = {0, Is >= Quantity::OnHost ? 1 : INT64_MAX};
  return *(Known = &Q);
}

static ArrayRef<const Quantity *> factorsOf(const Term &T) {
  return T.Of->Is == Quantity::Product ? ArrayRef(T.Of->From) : ArrayRef(T.Of);
}

std::optional<Number> Quantities::monomial(Factors Of, int64_t Scale) {
  if (Of.size() <= 1)
    return Of.empty() ? Number(Scale) : Number(Term{Of[0], Scale}, 0);
  if (Of.size() > MaxTerms)
    return std::nullopt;
  sort(Of, [](const auto *A, const auto *B) { return A->Serial < B->Serial; });
  const Quantity *&Known = Products[Of];
  if (!Known) {
    Quantity &Q = fresh(Quantity::Product);
    Q.Born = 0;
    for (const Quantity *Factor : Of)
      Q.Born = std::max(Q.Born, Factor->Born);
    Q.From = Of;
    Known = &Q;
  }
  return Number(Term{Known, Scale}, 0);
}

std::optional<Number> Quantities::multiply(const Number &A, const Number &B) {
  std::optional<Number> Total = Number().plus(A, B.offset());
  if (Total)
    Total = Total->plus(B.withOffset(0), A.offset());
  for (const Term &X : A.terms())
    for (const Term &Y : B.terms()) {
      Factors Both(factorsOf(X));
      append_range(Both, factorsOf(Y));
      const std::optional<Number> One = monomial(std::move(Both), X.Scale);
      Total = Total && One ? Total->plus(*One, Y.Scale) : std::nullopt;
    }
  return Total;
}

Number Quantities::divide(const Number &A, int64_t Positive) {
  if (A.constant())
    return A.offset() / Positive;
  if (std::optional<Number> Exact = cancel(A, Positive))
    return *Exact;
  Factors &Known = Quotients[A.terms().back().Of];
  for (const Quantity *Q : Known)
    if (Q->Dividend == A && Q->Argument == Positive)
      return Number(*Q);
  Quantity &Q = fresh(Quantity::Quotient, A);
  Q.Born = A.born();
  Q.Dividend = A;
  Q.Argument = Positive;
  Known.push_back(&Q);
  return Number(Q);
}

std::optional<Number> Quantities::cancel(const Number &A, const Number &B) {
  const bool Symbolic = !B.constant();
  if (Symbolic && (B.terms().size() > 1 || B.offset() || A.offset()))
    return std::nullopt;
  const int64_t By = Symbolic ? B.terms()[0].Scale : B.offset();
  if (By <= 0 || A.offset() % By)
    return std::nullopt;
  std::optional<Number> Total = A.offset() / By;
  for (const Term &T : A.terms()) {
    Factors Left(factorsOf(T));
    for (const Term &Divisor : B.terms())
      for (const Quantity *Factor : factorsOf(Divisor)) {
        const auto *Found = find(Left, Factor);
        if (Found == Left.end())
          return std::nullopt;
        Left.erase(Found);
      }
    if (T.Scale % By || !Total)
      return std::nullopt;
    Total = Total->plus(*monomial(std::move(Left), T.Scale / By));
  }
  return Total;
}

} // namespace torchtidy::analysis
