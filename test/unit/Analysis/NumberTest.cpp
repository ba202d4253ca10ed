//===- NumberTest.cpp - Numbers and constraints against integers ----------===//

#include "Samples.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;
using namespace torchtidy::analysis;

namespace {

/// Values of the three unknowns. The last is a size, and so not negative.
using Assignment = std::array<int64_t, 3>;

class Numbers : public testing::Test, protected Dice {
protected:
  static constexpr unsigned Rounds = 500;

  Numbers() {
    for (int64_t X = -4; X <= 4; ++X)
      for (int64_t Y = -4; Y <= 4; ++Y)
        for (int64_t Z = 0; Z <= 4; ++Z)
          All.push_back({X, Y, Z});
  }

  int64_t valueOf(const Quantity &Q, const Assignment &Of) const {
    if (Q.Is == Quantity::Quotient)
      return valueOf(Q.Dividend, Of) / Q.Argument;
    if (Q.Is != Quantity::Product)
      return Of[find(Unknowns, &Q) - Unknowns.begin()];
    int64_t Product = 1;
    for (const Quantity *Factor : Q.From)
      Product *= valueOf(*Factor, Of);
    return Product;
  }
  int64_t valueOf(const Number &N, const Assignment &Of) const {
    int64_t Sum = N.offset();
    for (const Term &T : N.terms())
      Sum += T.Scale * valueOf(*T.Of, Of);
    return Sum;
  }

  Number unknown() { return Number(*Unknowns[between(0, 2)]); }
  /// A short sum, at times with a product or a quotient in it.
  Number number() {
    Number Sum = coin() ? 0 : between(-3, 3);
    for (int64_t Left = between(1, 2); Left; --Left) {
      Number Part = unknown();
      if (const int64_t Form = between(0, 7); Form == 0)
        Part = *Made.multiply(Part, unknown());
      else if (Form == 1)
        Part = Made.divide(Part.withOffset(between(0, 1)), 2);
      Sum = *Sum.plus(Part, oneOf<int64_t>({-2, -1, -1, 1, 1, 2, 3}));
    }
    return Sum;
  }
  Interval interval() {
    const int64_t Low = between(-4, 4), High = Low + between(0, 4);
    return oneOf<Interval>({{Low, High}, {INT64_MIN, High}, {Low, INT64_MAX}});
  }

  /// Some tests' outcomes, and the assignments that give them.
  struct Path {
    Constraints Facts;
    std::vector<Assignment> Fitting;
    std::vector<Number> Tested;
    std::string Words;
    bool Live = true;
  };
  Path extend(Path P) {
    for (int64_t Left = between(1, 3); Left && P.Live; --Left) {
      const Number N = !P.Tested.empty() && coin()
                           ? P.Tested.back().withOffset(between(-2, 2))
                           : number();
      if (N.constant())
        continue;
      const bool NonZero = !between(0, 3);
      const Interval Range = interval();
      P.Live =
          P.Facts.assume(NonZero ? Bound::nonZero(N) : Bound::within(N, Range));
      erase_if(P.Fitting, [&](const Assignment &A) {
        return NonZero ? !valueOf(N, A) : !Range.contains(valueOf(N, A));
      });
      P.Tested.push_back(N);
      P.Words +=
          printed(N) + (NonZero ? " != 0; "
                                : " in " + std::to_string(Range.Low) + ".." +
                                      std::to_string(Range.High) + "; ");
    }
    return P;
  }

  /// Returns how many of the ranges that it judged had a bound.
  unsigned judge(const Path &P) {
    unsigned Bounded = 0;
    for (const Number &Tested : P.Tested) {
      const Number Other = number();
      for (const Number &N : {Tested, Other, *Tested.minus(Other)}) {
        const Interval Range = P.Facts.range(N);
        const bool NonZero = P.Facts.isNonZero(N);
        Bounded += !Range.isAll();
        EXPECT_TRUE(all_of(P.Fitting,
                           [&](const Assignment &A) {
                             return Range.contains(valueOf(N, A)) &&
                                    (!NonZero || valueOf(N, A));
                           }))
            << P.Words << "so " << printed(N) << " in " << Range.Low << ".."
            << Range.High << (NonZero ? ", and not 0" : "");
      }
      EXPECT_EQ(P.Facts.difference(Tested, Other),
                P.Facts.range(*Tested.minus(Other)));
    }
    return Bounded;
  }

  Clock Time;
  Quantities Made{Time};
  const std::array<const Quantity *, 3> Unknowns{
      &Made.fresh(Quantity::Given), &Made.fresh(Quantity::Given),
      &Made.property(Quantity::Size, 1)};
  std::vector<Assignment> All;
};

} // namespace

TEST_F(Numbers, IntervalsHoldEverySumAndProduct) {
  constexpr int64_t Huge = INT64_MAX / 2 + 9;
  const auto Member = [&] {
    return coin() ? between(-3, 3) : oneOf({-Huge, Huge});
  };
  const auto Around = [&](int64_t N) {
    return Interval{coin() ? N - between(0, 3) : INT64_MIN,
                    coin() ? N + between(0, 3) : INT64_MAX};
  };
  for (unsigned Round = 0; Round < 20 * Rounds; ++Round) {
    const int64_t X = Member(), Y = Member();
    const Interval A = Around(X), B = Around(Y);
    ASSERT_TRUE(join(A, B).contains(X) && join(A, B).contains(Y));
    ASSERT_EQ(meet(A, B).contains(X), B.contains(X));
    const auto Sum = checkedAdd(X, Y), Product = checkedMul(X, Y);
    ASSERT_TRUE(!Sum || (A + B).contains(*Sum)) << X << " + " << Y;
    ASSERT_TRUE(!Product || (A * B).contains(*Product)) << X << " * " << Y;
  }
}

TEST_F(Numbers, ArithmeticIsThatOfIntegers) {
  unsigned Products = 0, Cancelled = 0;
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const Number A = number(), B = number();
    const int64_t By = between(1, 4);
    const Number Sum = *A.plus(B, By), Quotient = Made.divide(A, By);
    const std::optional<Number> Product = Made.multiply(A, B);
    const Number Dividend = coin() ? Product.value_or(A) : A;
    const std::optional<Number> Exact = Made.cancel(Dividend, B);
    SCOPED_TRACE(printed(A) + " and " + printed(B) + " by " +
                 std::to_string(By));
    Products += Product.has_value();
    Cancelled += Exact.has_value();
    for (const Assignment &Of : All) {
      const int64_t X = valueOf(A, Of), Y = valueOf(B, Of);
      ASSERT_EQ(valueOf(Sum, Of), X + By * Y);
      ASSERT_EQ(valueOf(Quotient, Of), X / By);
      ASSERT_TRUE(!Product || valueOf(*Product, Of) == X * Y);
      ASSERT_TRUE(!Exact || valueOf(*Exact, Of) * Y == valueOf(Dividend, Of));
    }
  }
  EXPECT_GT(Products, Rounds / 2);
  EXPECT_GT(Cancelled, Rounds / 50);
}

TEST_F(Numbers, TheOrderOfOperandsDoesNotMatter) {
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const Number A = number(), B = number();
    SCOPED_TRACE(printed(A) + " and " + printed(B));
    ASSERT_TRUE(A.plus(B) == B.plus(A));
    ASSERT_TRUE(A.plus(B)->minus(B) == A);
    const auto One = Made.multiply(A, B), Other = Made.multiply(B, A);
    ASSERT_TRUE(!One || !Other || One == Other);
    ASSERT_TRUE(Made.divide(A, 3) == Made.divide(A, 3));
  }
}

TEST_F(Numbers, OverflowGivesNothing) {
  const Number Large = *Number().plus(unknown(), INT64_MAX - 1);
  EXPECT_FALSE(Large.plus(Large));
  EXPECT_FALSE(Made.multiply(Large, Large));
  EXPECT_FALSE(Number(INT64_MAX - 1).plus(2));
}

TEST_F(Numbers, RangesAndContradictionsAreTrue) {
  unsigned Bounded = 0, Contradictions = 0;
  for (unsigned Round = 0; Round < 4 * Rounds && !HasFailure(); ++Round) {
    const Path P = extend(extend({{}, All}));
    Contradictions += !P.Live;
    if (!P.Live)
      EXPECT_TRUE(P.Fitting.empty()) << P.Words;
    else if (!P.Fitting.empty())
      Bounded += judge(P);
  }
  EXPECT_GT(Bounded, Rounds);
  EXPECT_GT(Contradictions, Rounds / 10);
}

TEST_F(Numbers, AJoinAllowsWhatEitherPathDoes) {
  unsigned Bounded = 0;
  for (unsigned Round = 0; Round < 4 * Rounds && !HasFailure(); ++Round) {
    const Path Before = extend({{}, All}), Other = extend(Before);
    Path Both = extend(Before);
    if (!Both.Live || !Other.Live)
      continue;
    Both.Facts.join(Other.Facts);
    append_range(Both.Fitting, Other.Fitting);
    Both.Words += "or " + Other.Words;
    Bounded += judge(Both);
  }
  EXPECT_GT(Bounded, Rounds);
}
