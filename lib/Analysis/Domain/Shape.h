//===- Shape.h - A tensor's sizes -------------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_SHAPE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_SHAPE_H

#include "Analysis/Domain/Number.h"

namespace torchtidy::analysis {

/// The length of one dimension.
class Size {
public:
  /// Unknown, and quite possibly 1.
  Size() = default;
  Size(int64_t Constant) : Length(Constant) {}
  Size(std::optional<Number> Length, bool Many)
      : Length(std::move(Length)), Many(Many && !constant()) {}
  /// Unknown, but see `isVariable`.
  static Size variable() { return {std::nullopt, true}; }

  const std::optional<Number> &number() const { return Length; }
  std::optional<int64_t> constant() const {
    return Length ? Length->constant() : std::nullopt;
  }
  bool is(int64_t N) const { return constant() == N; }
  /// The program chooses it as it runs, so it is not always 1.
  bool isVariable() const { return Many; }
  bool exceedsOne() const { return Many || constant() > 1; }
  /// The constant, or what a slice asked for and gets unless it is cut short.
  std::optional<int64_t> atMost() const;

  bool operator==(const Size &O) const {
    return Length == O.Length && Many == O.Many;
  }
  bool operator!=(const Size &O) const { return !(*this == O); }
  /// `?` if it has no number.
  void print(llvm::raw_ostream &OS) const;

private:
  std::optional<Number> Length;
  bool Many = false;
};

Size join(const Size &A, const Size &B);

using Dims = llvm::SmallVector<Size, 0>;
/// Nothing if the rank is unknown.
using Shape = std::optional<Dims>;

/// A dimension's position, if the rank is known and it is in range.
std::optional<size_t> axis(const Shape &Sizes, std::optional<int64_t> Dim,
                           int64_t Extra = 0);
/// Nothing unless every dimension is a constant, or with `AtMost` has a limit.
std::optional<int64_t> elementCount(const Shape &Sizes, bool AtMost = false);

struct Geometry {
  Shape Sizes;
  /// Tensors of unknown rank that share a name have the same sizes.
  Id ShapeName = 0;
  /// The last sizes if the rank is unknown, as a layer can fix them.
  Dims Tail;
  /// A layer has fixed all its sizes but a batch, which it may lack. Code that
  /// names dimension 1 is taken to count on one.
  bool Batched = false;
  /// The rank is unknown and could well be zero.
  bool MayBeScalar = false;

  Site SizesFrom;

  bool isScalar() const { return Sizes && Sizes->empty(); }
  /// The sizes that are known when counted from the end.
  llvm::ArrayRef<Size> last() const { return Sizes ? *Sizes : Tail; }
  /// `fromEnd(1)` is the last size.
  Size fromEnd(size_t N) const {
    return N <= last().size() ? last()[last().size() - N] : Size();
  }
  /// Those sizes, of which there are then at least `Count`. Null if the rank is
  /// known to be smaller.
  Dims *trailing(size_t Count);
  /// Gives a rank to one that has none.
  void fixRank(size_t Rank);
  void join(const Geometry &Other);
  bool operator==(const Geometry &O) const;
  void print(llvm::raw_ostream &OS) const;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_SHAPE_H
