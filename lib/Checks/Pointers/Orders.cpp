//===- Orders.cpp - Whether sizes fit a grid's order in memory ------------===//

#include "Checks/Pointers/Orders.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// No image has more channels, and no side of one has so few pixels.
constexpr int64_t MaxChannels = 4;

class Comparison {
public:
  /// `Whole` says that `Given` are all the tensor's sizes, not just a run.
  Comparison(const Machine &X, const Meeting &M, Dims Given, bool Whole)
      : X(X), M(M), G(M.Other), Sizes(std::move(Given)), Whole(Whole) {
    erase_if(Sizes, [](const Size &One) { return One.is(1); });
  }

  Misreading withImage() const {
    const Misreading Order = pixelOrder();
    return Order == Misreading::None && hasGaps() && spansRows()
               ? Misreading::Unpadded
               : Order;
  }

  Misreading withMatrix() const {
    const std::optional<int64_t> ByColumns = G.ByColumns.constant();
    if (ByColumns == 0 && isSwapped(0))
      return Misreading::Swapped;
    return ByColumns == 1 && has(0, G.Rows, G.Columns) &&
                   (!isSquare() || namesRowsFirst())
               ? Misreading::ByRows
               : Misreading::None;
  }

private:
  /// Counted from the last, which is 0.
  Size back(size_t N) const {
    return N < Sizes.size() ? Sizes[Sizes.size() - 1 - N] : Size();
  }

  bool equal(const std::optional<Number> &A, const Value &B) const {
    return A && B.as<Number>() &&
           X.Now.Facts.difference(*A, *B.as<Number>()).constant() == 0;
  }

  /// Whether these two are the sizes before the last `Skipped`.
  bool has(size_t Skipped, const Value &First, const Value &Second) const {
    return equal(back(Skipped + 1).number(), First) &&
           equal(back(Skipped).number(), Second);
  }

  bool isSquare() const {
    return G.Rows.as<Number>() && equal(*G.Rows.as<Number>(), G.Columns);
  }

  bool isSwapped(size_t Skipped) const {
    return has(Skipped, G.Columns, G.Rows) && !isSquare();
  }

  static bool isFew(const Size &One) {
    return One.constant() > 1 && One.constant() <= MaxChannels;
  }

  /// Whether the image has all of the tensor's elements, and not one plane.
  bool fillsTensor() const {
    const Number *Bytes = M.By.Args.back().Val.as<Number>();
    if (M.How != Meeting::Copy || !Bytes)
      return M.How == Meeting::Blob;
    if (const std::optional<int64_t> Count = elementCount(M.T.Sizes))
      return Bytes->constant() >= *Count * std::max(elementBytes(M.T.Type), 1U);
    const Number Count(X.Numbers.property(Quantity::Count, M.T.shapeName()));
    const Quantity *Only =
        Bytes->terms().size() == 1 ? Bytes->terms()[0].Of : nullptr;
    return X.Numbers
        .cancel(Only && Only->Is == Quantity::Wrapped ? Only->Dividend : *Bytes,
                Count)
        .has_value();
  }

  Misreading pixelOrder() const {
    const std::optional<int64_t> Channels = G.Channels.constant();
    if (Channels != 1 &&
        (equal(back(0).number(), G.Channels) || (!Channels && isFew(back(0)))))
      return isSwapped(1) ? Misreading::Swapped : Misreading::None;
    const bool EndsInPlane =
        has(0, G.Rows, G.Columns) || has(0, G.Columns, G.Rows);
    // The sizes of a tensor that the image fills tell the number of channels.
    if (Channels > 1
            ? back(2).constant() == Channels && (EndsInPlane || Whole)
            : !Channels && fillsTensor() && isFew(back(2)) && EndsInPlane)
      return Misreading::Planar;
    return isSwapped(0) ? Misreading::Swapped : Misreading::None;
  }

  bool hasGaps() const {
    const auto *Gap = G.Gap.as<Number>();
    return Gap && X.Now.Facts.range(*Gap).constant() != 0;
  }

  bool spansRows() const {
    if (M.How == Meeting::Copy || Sizes.size() > 2)
      return true;
    if (Sizes.size() == 2)
      return !equal(back(1).number(), G.Columns) || has(0, G.Rows, G.Columns);
    const auto *Rows = G.Rows.as<Number>(), *Columns = G.Columns.as<Number>();
    const std::optional<Number> Area =
        Rows && Columns ? X.Numbers.multiply(*Rows, *Columns) : std::nullopt;
    const std::optional<Number> Length = back(0).number();
    return Area && Length && X.Numbers.cancel(*Length, *Area);
  }

  /// The dimension that the program asked for to get `Length`.
  std::optional<int64_t> askedAs(const Value &Length) const {
    const ir::Node *Asked = Length.From;
    const std::optional<Action> Does =
        Asked ? X.M.action(Asked->On, Asked->Name) : std::nullopt;
    if (Does == Action::GridRows || Does == Action::GridColumns)
      return Does == Action::GridColumns;
    if (Does == Action::Size && (*Asked)[1].Code == ir::Op::Int)
      return (*Asked)[1].Number;
    return std::nullopt;
  }

  /// Equal sizes do not show which is meant to be which, but their source may.
  bool namesRowsFirst() const {
    SmallVector<Value, 4> Given{G.Rows, G.Columns};
    if (M.How != Meeting::Wrap)
      Given = elementsOf(M.By[1]).value_or(SmallVector<Value, 4>());
    if (Given.size() < 2)
      return false;
    const std::optional<int64_t> First = askedAs(Given.end()[-2]);
    return First && askedAs(Given.back()) == *First + 1;
  }

  const Machine &X;
  const Meeting &M;
  const Grid &G;
  /// Without those that are 1.
  Dims Sizes;
  bool Whole;
};

} // namespace

Misreading misreading(const Machine &X, const Meeting &M) {
  const auto Compare = [&](Dims Sizes, bool Whole) {
    const Comparison With(X, M, std::move(Sizes), Whole);
    return M.IsImage ? With.withImage() : With.withMatrix();
  };
  if (const Shape Sizes = X.geometryOf(M.T).Sizes)
    return Compare(*Sizes, /*Whole=*/true);
  // Without a rank, the grid's sizes may still be some of the tensor's.
  static constexpr std::pair<int64_t, int64_t> Runs[] = {
      {0, 1}, {0, 2}, {0, 3}, {-3, -2}, {-3, -1}};
  for (const auto &[First, Last] : Runs) {
    Dims Run;
    for (int64_t Dim = First; Dim <= Last; ++Dim)
      Run.push_back(X.sizeOf(M.T, Dim));
    if (const Misreading Found = Compare(Run, /*Whole=*/false);
        Found != Misreading::None)
      return Found;
  }
  return Misreading::None;
}

bool mayBeSquare(const Machine &X, const Grid &G) {
  const auto *Rows = G.Rows.as<Number>(), *Columns = G.Columns.as<Number>();
  return !Rows || !Columns ||
         X.Now.Facts.difference(*Rows, *Columns).contains(0);
}

} // namespace torchtidy::checks
