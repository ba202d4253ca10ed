//===- Constraints.h - What tests have shown of numbers ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_CONSTRAINTS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_CONSTRAINTS_H

#include "Analysis/Domain/Number.h"

namespace torchtidy::analysis {

/// The range of a sum of quantities, such as `i - n <= -1`.
struct Bound {
  /// Without an offset. Its scales share no factor, and the last is positive.
  Number Sum;
  Interval Range;
  /// A value inside the range that it does not have.
  std::optional<int64_t> Not;
  /// The test that showed it.
  Site From;

  /// `N` must not be a constant.
  static Bound within(const Number &N, Interval Range, const Site &From = {});
  static Bound nonZero(const Number &N);
  /// The quantity, if this gives one quantity one value.
  const Quantity *pinned() const {
    return Sum.terms().size() == 1 && Range.constant() ? Sum.terms()[0].Of
                                                       : nullptr;
  }
  bool operator==(const Bound &O) const {
    return Sum == O.Sum && Range == O.Range && Not == O.Not;
  }
};

/// Cheap to copy. It reasons with ranges and with one relation at a time, which
/// is enough for `i < n` and needs no solver.
class Constraints {
public:
  /// False if `Fact` cannot hold.
  bool assume(Bound Fact);
  Interval range(const Number &N) const;
  bool isNonZero(const Number &N) const;
  /// The range of `A - B`.
  Interval difference(const Number &A, const Number &B) const;

  /// Oldest first.
  llvm::ArrayRef<Bound> bounds() const {
    return Known ? llvm::ArrayRef<Bound>(Known->All) : llvm::ArrayRef<Bound>();
  }
  bool sameAs(const Constraints &O) const { return Known == O.Known; }

  void join(const Constraints &Other);
  bool operator==(const Constraints &O) const;
  void print(llvm::raw_ostream &OS) const;

private:
  struct Shared : llvm::RefCountedBase<Shared> {
    std::vector<Bound> All;
  };
  const Bound *find(const Number &Sum) const;
  Interval rangeOfParts(const Number &N) const;
  void replace(std::vector<Bound> All);

  llvm::IntrusiveRefCntPtr<const Shared> Known;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_CONSTRAINTS_H
