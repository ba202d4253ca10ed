//===- Number.h - Sizes, indices and counters -------------------*- C++ -*-===//
//
// A number is a constant plus multiples of *quantities*, each of which stands
// for one integer that is not known, such as `2 * n + 1`. A quantity never
// changes its value: a variable that changes gets another number.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_NUMBER_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_NUMBER_H

#include "Analysis/Domain/Basics.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <deque>
#include <map>

namespace torchtidy::analysis {

/// Both ends are included. The extreme values stand for no bound.
struct Interval {
  int64_t Low = INT64_MIN;
  int64_t High = INT64_MAX;

  static Interval point(int64_t N) { return {N, N}; }
  bool isEmpty() const { return Low > High; }
  bool isAll() const { return Low == INT64_MIN && High == INT64_MAX; }
  bool contains(int64_t N) const { return Low <= N && N <= High; }
  std::optional<int64_t> constant() const {
    return Low == High ? std::optional(Low) : std::nullopt;
  }
  bool operator==(Interval O) const { return Low == O.Low && High == O.High; }
  bool operator!=(Interval O) const { return !(*this == O); }
};

inline Interval join(Interval A, Interval B) {
  return {std::min(A.Low, B.Low), std::max(A.High, B.High)};
}
inline Interval meet(Interval A, Interval B) {
  return {std::max(A.Low, B.Low), std::min(A.High, B.High)};
}
Interval operator+(Interval A, Interval B);
Interval operator*(Interval A, Interval B);

struct Quantity;

struct Term {
  const Quantity *Of = nullptr;
  int64_t Scale = 1;

  bool operator==(const Term &O) const {
    return Of == O.Of && Scale == O.Scale;
  }
};

class Number {
public:
  Number(int64_t Constant = 0) : Offset(Constant) {}
  explicit Number(const Quantity &Q) : Number(Term{&Q}, 0) {}
  /// `Sorted` are in the order of their quantities' making.
  Number(llvm::ArrayRef<Term> Sorted, int64_t Offset);

  llvm::ArrayRef<Term> terms() const {
    return Sum ? llvm::ArrayRef<Term>(Sum->Terms) : llvm::ArrayRef<Term>();
  }
  int64_t offset() const { return Offset; }
  std::optional<int64_t> constant() const {
    return Sum ? std::nullopt : std::optional(Offset);
  }
  Number withOffset(int64_t Other) const;
  /// Zero if `Q` is not among the terms.
  int64_t scaleOf(const Quantity *Q) const;
  /// When the last of its quantities got its value.
  Id born() const;
  /// The innermost loop whose counter is among the terms.
  Id loop() const;
  /// `*this + Scale * Other`. Nothing if that overflows or grows too long.
  std::optional<Number> plus(const Number &Other, int64_t Scale = 1) const;
  std::optional<Number> minus(const Number &Other) const {
    return plus(Other, -1);
  }

  bool operator==(const Number &O) const {
    return Offset == O.Offset && (Sum == O.Sum || terms() == O.terms());
  }
  bool operator!=(const Number &O) const { return !(*this == O); }
  /// Such as `2*s7+1`.
  void print(llvm::raw_ostream &OS) const;

private:
  struct Shared : llvm::RefCountedBase<Shared> {
    llvm::SmallVector<Term, 2> Terms;
  };
  llvm::IntrusiveRefCntPtr<const Shared> Sum;
  int64_t Offset = 0;
};

struct Quantity {
  enum Form : uint8_t {
    Given,    ///< A parameter, a member, or what unknown code returns.
    Counter,  ///< Of loop `Of`, in one iteration.
    Computed, ///< From `From`, in a way that is not followed. A division has
              ///< its `Dividend`.
    Product,  ///< Of the factors `From`.
    Quotient, ///< `Dividend / Argument`.
    Wrapped,  ///< `Dividend`, a count of elements, put in 32 bits at `At`.
    Stride,   ///< Of some tensor, along dimension `Argument`.
    // Of the shape named `Of`:
    Size, ///< Along dimension `Argument`.
    Rank,
    Count,
    // Of the tensor, dtype or device whose identity is `Of`:
    Type,       ///< A `DType`.
    OnHost,     ///< 0 or 1.
    Contiguous, ///< 0 or 1.
  };
  Form Is = Given;
  /// It stands for a real number that the source gives, such as `0.5`.
  bool Literal = false;
  Id Serial = 0;
  /// When it got its value.
  Id Born = 0;
  Id Of = 0;
  int64_t Argument = 0;
  /// What holds on every path.
  Interval Range;
  llvm::SmallVector<const Quantity *, 2> From;
  Number Dividend;
  /// If it stands for a string, how that is known to begin.
  llvm::StringRef Prefix;
  Site At;
};

/// Makes the quantities of one run, and the same one for the same question.
class Quantities {
public:
  explicit Quantities(Clock &Time) : Time(Time) {}

  Quantity &fresh(Quantity::Form Is, llvm::ArrayRef<Number> From = {});
  /// An unknown property of the tensor or shape `Of`.
  const Quantity &property(Quantity::Form Is, Id Of, int64_t Dim = 0);
  bool wasAsked(Quantity::Form Is, Id Of, int64_t Dim) const {
    return Properties.count({Of, Is, Dim});
  }

  std::optional<Number> multiply(const Number &A, const Number &B);
  /// Rounds towards zero.
  Number divide(const Number &A, int64_t Positive);
  /// Nothing unless `B` is a factor of `A`, as `2*n` is of `6*n*m`.
  std::optional<Number> cancel(const Number &A, const Number &B);

private:
  using Factors = llvm::SmallVector<const Quantity *, 2>;
  std::optional<Number> monomial(Factors Of, int64_t Scale);

  Clock &Time;
  std::deque<Quantity> All;
  llvm::DenseMap<std::tuple<Id, unsigned, int64_t>, const Quantity *>
      Properties;
  std::map<Factors, const Quantity *> Products;
  /// By the newest quantity in the dividend.
  llvm::DenseMap<const Quantity *, Factors> Quotients;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_NUMBER_H
