//===- ViewShapes.cpp - The part of its operand that a view covers --------===//

#include "Shapes.h"
#include <cmath>

using namespace llvm;

namespace torchtidy::analysis {

/// Stands for the share of a few elements of a dimension of unknown size.
static constexpr float Sliver = 1.0F / 1024;
/// A constant prefix longer than this is a split of the data, not a sample.
static constexpr int64_t MaxSliverLength = 1024;

/// One that ends this early takes fields, such as the rotation of a pose.
static constexpr int64_t MaxFields = 7;

/// A blank of this constant length, cut to a count, was made for the worst
/// case.
static constexpr int64_t MinCapacity = 1024;
static constexpr float UsualFill = 0.125F;

static int64_t extent(const Geometry &G, std::optional<int64_t> Dim) {
  const std::optional<size_t> At = axis(G.Sizes, Dim);
  return At ? (*G.Sizes)[*At] : UnknownSize;
}

/// Cuts a dimension down to `Length` neighbouring elements. `Few` says that
/// they are few even if nothing is known of the dimension.
static void restrict(Geometry &G, std::optional<int64_t> Dim, int64_t Length,
                     bool Few) {
  const int64_t Extent = extent(G, Dim);
  if (Length >= 0 && Length == Extent)
    return;
  if (Length >= 0 && Extent > 0)
    G.Covers.Share *= static_cast<float>(Length) / static_cast<float>(Extent);
  else if (Few)
    G.Covers.Share *= Sliver;

  const std::optional<size_t> At = axis(G.Sizes, Dim);
  if (!At) {
    G.Sizes.reset();
    if (Dim != 0 || G.Contiguous != Tri::Yes)
      G.Contiguous = Tri::Maybe;
    return;
  }
  const ArrayRef<int64_t> Outer = ArrayRef(*G.Sizes).take_front(*At);
  if (G.Contiguous != Tri::Yes)
    G.Contiguous = Length > 1 ? G.Contiguous : Tri::Maybe;
  else if (any_of(Outer, [](int64_t Size) { return Size != 1; }))
    G.Contiguous =
        any_of(Outer, exceedsOne) && Length >= 0 && exceedsOne(Extent)
            ? Tri::No
            : Tri::Maybe;
  (*G.Sizes)[*At] = Length;
}

static void dropAxis(Geometry &G, std::optional<int64_t> Dim) {
  if (const std::optional<size_t> At = axis(G.Sizes, Dim))
    G.Sizes->erase(G.Sizes->begin() + *At);
  else
    G.Sizes.reset();
  G.MayBeScalar = !G.Sizes;
}

static void select(Geometry &G, std::optional<int64_t> Dim,
                   const Value &Index) {
  // `out[0]` of unknown size is most often a batch of one, or one field of few.
  const int64_t Position = Index.constant().value_or(-1);
  const float Before = G.Covers.Share;
  if (extent(G, Dim) == UnknownSize && Position > MaxFields)
    G.Covers.Share /= static_cast<float>(Position) + 1;
  const bool IsColumn = G.How == Made::ByLookup && Dim != 0 && Index.constant();
  restrict(G, Dim, 1,
           extent(G, Dim) == RuntimeSize || (Position < 0 && !IsColumn));
  if (const auto *N = Index.as<Number>(); N && N->Loop)
    G.Covers.Sweeps.emplace_back(N->Loop, G.Covers.Share / Before);
  dropAxis(G, Dim);
}

/// Notes a length such as `t.size(0) / 10`, or the filled part of a buffer.
static void takeFraction(Geometry &G, std::optional<int64_t> Dim,
                         const Value &Start, const Value &Length) {
  const auto *N = Length.as<Number>();
  if (!N)
    return;
  if (G.How == Made::Blank && extent(G, Dim) >= MinCapacity && N->Scale > 0 &&
      N->Offset <= MaxFields &&
      Start.constant().value_or(Start.isEmpty() ? 0 : 1) == 0)
    G.Covers.Share *= UsualFill;
  const bool OfThisSize =
      N->FractionOf == G.Born ||
      (extent(G, Dim) == RuntimeSize &&
       (N->FractionOf || is_contained(G.SizedBy, N->Dividend)));
  if (extent(G, Dim) >= 0 || !OfThisSize)
    return;
  if (const float Part = N->Fraction * static_cast<float>(N->Scale);
      Part > 0 && Part < 1) {
    G.Covers.Share *= Part;
    G.Covers.Proportional = true;
  }
}

static void window(Geometry &G, std::optional<int64_t> Dim, const Value &Start,
                   int64_t Length) {
  const bool Moves = !Start.isEmpty() && Start.constant().value_or(-1) < 0;
  const bool Long =
      extent(G, Dim) == RuntimeSize ||
      (Dim == 0 && (G.How == Made::ByLayer ||
                    Start.constant().value_or(0) + Length > MaxFields));
  restrict(G, Dim, Length,
           Length >= 0 && (Moves || (Long && Length <= MaxSliverLength)));
}

static void slice(Geometry &G, std::optional<int64_t> Dim, const Value &Start,
                  const Value &End, const Value &Step) {
  const int64_t Extent = extent(G, Dim);
  const Value Zero = Value::integer(0);
  const auto *First = (Start.isEmpty() ? Zero : Start).as<Number>();
  const auto *Last = End.as<Number>();
  const auto Clamp = [&](int64_t I) {
    return std::clamp<int64_t>(I < 0 ? I + Extent : I, 0, Extent);
  };
  const int64_t Stride = Step.isEmpty() ? 1 : Step.constant().value_or(0);
  if (First && !First->Symbol && !First->Offset && End.isEmpty() && Stride == 1)
    return;
  int64_t Length = UnknownSize;
  if (First && !First->Symbol && Extent >= 0 &&
      (End.isEmpty() || End.constant()))
    Length = std::max<int64_t>(
        (Last ? Clamp(Last->Offset) : Extent) - Clamp(First->Offset), 0);
  else if (First && Last && First->Symbol == Last->Symbol &&
           First->Scale == Last->Scale &&
           (First->Symbol || (First->Offset < 0) == (Last->Offset < 0)))
    Length = std::max<int64_t>(Last->Offset - First->Offset, 0);
  // The tail, counted from the end or from the size. Any other `k - 1` is more
  // likely to drop a kernel's padding.
  else if (First && End.isEmpty() && First->Offset < 0 &&
           (!First->Symbol || First->Offset < -1 || First->SizeOf == G.Born))
    Length = -First->Offset;

  if (Length < 0 && First && !First->Symbol && First->Offset >= 0)
    takeFraction(G, Dim, Start, End);
  if (Stride != 1)
    Length = Length >= 0 && Stride > 1 ? (Length + Stride - 1) / Stride
                                       : UnknownSize;
  if (Length < 0 && Stride > 1)
    G.Covers.Share /= static_cast<float>(Stride);
  window(G, Dim, Start, Length);
  if (Stride != 1)
    G.Contiguous = Stride > 1 && Length > 1 && G.Contiguous != Tri::Maybe
                       ? Tri::No
                       : Tri::Maybe;
}

static bool isEllipsis(const Value &V) { return V.as<Text>(); }

static void index(Geometry &G, const Call &C) {
  if (C.Name == "operator[]")
    return select(G, 0, C[1]);
  const auto Items = elementsOf(C[1]);
  const auto IsAdvanced = [](const Value &V) {
    const auto *T = V.as<Tensor>();
    return T && (T->Type == DType::Bool || T->Type == DType::UInt8 ||
                 (T->Sizes ? !T->Sizes->empty() : !T->MayBeScalar));
  };
  const auto IsUnclear = [](const Value &V) {
    return V.isUnknown() || (V.as<Tensor>() && !V.as<Tensor>()->Sizes);
  };
  // A bool looks like a number here, but adds a dimension.
  bool HasFlag = false;
  if (C.Args.size() > 1 && C.Args[1].At)
    ir::walk(*C.Args[1].At, [&](const ir::Node &N) {
      HasFlag |=
          N.Type == Kind::Wrapper && N.size() == 1 && N[0].Type == Kind::Bool;
    });
  if (!Items || HasFlag || any_of(*Items, IsAdvanced) ||
      any_of(*Items, IsUnclear)) {
    const bool Copies = Items && any_of(*Items, IsAdvanced);
    G = {};
    G.IsView = Copies ? Tri::No : Tri::Maybe;
    G.MayBeScalar = !Copies;
    return;
  }
  // After an ellipsis, dimensions count from the end.
  int64_t Dim = 0;
  for (const auto [I, Item] : enumerate(*Items)) {
    if (isEllipsis(Item)) {
      Dim = -count_if(drop_begin(*Items, I + 1),
                      [](const Value &V) { return !V.isEmpty(); });
    } else if (Item.isEmpty()) {
      const bool FromEnd = any_of(ArrayRef(*Items).take_front(I), isEllipsis);
      if (const auto At = axis(G.Sizes, FromEnd ? Dim - 1 : Dim++, 1))
        G.Sizes->insert(G.Sizes->begin() + *At, 1);
    } else if (const auto *Slice = Item.as<Record>()) {
      const auto Bound = [&](int64_t N) {
        const Value *V = Slice->find(Key::index(N));
        return V ? *V : Value();
      };
      slice(G, Dim++, Bound(0), Bound(1), Bound(2));
    } else {
      select(G, Dim, Item);
      Dim += Dim < 0;
    }
  }
}

static void pieces(Geometry &G, const Call &C, ShapeRule Rule) {
  const std::optional<int64_t> Dim = C.integer("dim");
  const int64_t Extent = extent(G, Dim);
  const int64_t Asked =
      Rule == ShapeRule::Unbind ? 1 : C[1].constant().value_or(0);
  int64_t Length = UnknownSize;
  if (Asked > 0 && Rule != ShapeRule::Chunk)
    Length = Extent >= 0 ? std::min(Asked, Extent) : Asked;
  else if (Asked > 0 && Extent >= 0)
    Length = (Extent + Asked - 1) / Asked;
  const bool Even = Length > 0 && Extent >= 0 && Extent % Length == 0;
  restrict(G, Dim, Length, Extent == RuntimeSize && Length >= 0);
  if (Rule == ShapeRule::Chunk && Asked > 0 && Extent < 0)
    G.Covers.Share /= static_cast<float>(Asked);
  if (Rule == ShapeRule::Unbind)
    dropAxis(G, Dim);
  else if (const auto At = axis(G.Sizes, Dim); At && !Even)
    (*G.Sizes)[*At] = UnknownSize;
  G.Covers.Pieces = INFINITY;
}

static void permute(Geometry &G, ArrayRef<std::optional<size_t>> Order) {
  if (!G.Sizes || Order.size() != G.Sizes->size() ||
      is_contained(Order, std::nullopt)) {
    G.Sizes.reset();
    G.Contiguous = Tri::Maybe;
    return;
  }
  // Dimensions of size one may go anywhere.
  Dims New;
  SmallVector<size_t> Certain, Possible;
  for (const std::optional<size_t> From : Order) {
    New.push_back((*G.Sizes)[*From]);
    if (exceedsOne(New.back()))
      Certain.push_back(*From);
    if (New.back() != 1)
      Possible.push_back(*From);
  }
  G.Sizes = New;
  if (!is_sorted(Possible))
    G.Contiguous =
        G.Contiguous == Tri::Yes && !is_sorted(Certain) ? Tri::No : Tri::Maybe;
}

static void reorder(Geometry &G, const Call &C, ShapeRule Rule) {
  SmallVector<std::optional<size_t>> Order;
  if (Rule == ShapeRule::Permute) {
    for (const Value &Dim : elementsOf(C[1]).value_or(SmallVector<Value, 4>()))
      Order.push_back(axis(G.Sizes, Dim.constant()));
    return permute(G, Order);
  }
  const bool Plain = C.Args.size() == 1;
  const auto A = axis(G.Sizes, Plain ? 0 : C[1].constant());
  const auto B = axis(G.Sizes, Plain ? -1 : C[2].constant());
  for (size_t I = 0; A && B && I < G.Sizes->size(); ++I)
    Order.push_back(I == *A ? B : I == *B ? A : I);
  permute(G, Order);
}

static void squeeze(Geometry &G, const Call &C) {
  const Value Dim = C.named("dim");
  if (Dim.isEmpty() && G.Sizes && !is_contained(*G.Sizes, UnknownSize)) {
    erase(*G.Sizes, 1);
  } else if (!Dim.isEmpty() && extent(G, Dim.constant()) == 1) {
    dropAxis(G, Dim.constant());
  } else if (Dim.isEmpty() || !exceedsOne(extent(G, Dim.constant()))) {
    G.Sizes.reset();
    G.MayBeScalar = true;
  }
}

/// A dimension that is repeated has a stride of zero.
static void expand(Geometry &G, const Call &C) {
  const Dims Old = G.Sizes.value_or(Dims());
  const bool Known = G.Sizes.has_value();
  G.Sizes = requestedShape(C[1], std::nullopt);
  G.Contiguous = Tri::Maybe;
  for (size_t Back = 1; Known && G.Sizes && Back <= G.Sizes->size(); ++Back) {
    const int64_t Was = Back <= Old.size() ? Old[Old.size() - Back] : 1;
    int64_t &Size = (*G.Sizes)[G.Sizes->size() - Back];
    if (Size == UnknownSize)
      Size = Was;
    if (Was == 1 && exceedsOne(Size))
      G.Contiguous = Tri::No;
  }
}

bool applyViewRule(Geometry &G, const Call &C, ShapeRule Rule) {
  switch (Rule) {
  case ShapeRule::Select:
    select(G, C[1].constant(), C[2]);
    return true;
  case ShapeRule::Narrow:
    takeFraction(G, C[1].constant(), C[2], C[3]);
    window(G, C[1].constant(), C[2], C[3].constant().value_or(UnknownSize));
    return true;
  case ShapeRule::Slice:
    slice(G, C[1].constant(), C[2], C[3], C[4]);
    return true;
  case ShapeRule::Index:
    index(G, C);
    return true;
  case ShapeRule::Split:
  case ShapeRule::Chunk:
  case ShapeRule::Unbind:
    pieces(G, C, Rule);
    return true;
  case ShapeRule::Transpose:
  case ShapeRule::Permute:
    reorder(G, C, Rule);
    return true;
  case ShapeRule::Expand:
    expand(G, C);
    return true;
  case ShapeRule::Squeeze:
    squeeze(G, C);
    return true;
  case ShapeRule::Unsqueeze:
    if (const auto At = axis(G.Sizes, C[1].constant(), 1))
      G.Sizes->insert(G.Sizes->begin() + *At, 1);
    else
      G.Sizes.reset();
    G.MayBeScalar = false;
    return true;
  case ShapeRule::Diagonal: {
    const bool Plain =
        G.Sizes && G.Sizes->size() == 2 && C.integer("offset") == 0;
    const int64_t Rows = Plain ? (*G.Sizes)[0] : UnknownSize;
    const int64_t Columns = Plain ? (*G.Sizes)[1] : UnknownSize;
    G.Covers.Share = Rows > 0 && Columns > 0
                         ? 1.0F / static_cast<float>(std::max(Rows, Columns))
                         : Sliver;
    G.Sizes = Plain ? Shape(Dims{std::min(Rows, Columns)}) : std::nullopt;
    G.Contiguous =
        G.Contiguous == Tri::Yes && exceedsOne(Rows) && exceedsOne(Columns)
            ? Tri::No
            : Tri::Maybe;
    return true;
  }
  default:
    return false;
  }
}

} // namespace torchtidy::analysis
