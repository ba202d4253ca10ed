//===- ViewShapes.cpp - The part of its operand that a view covers --------===//

#include "Analysis/Library/Torch/Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {
namespace {

/// Takes a view step by step.
class Viewer {
public:
  Viewer(const Machine &I, Outline &G, const Call &C, const Tensor &Self)
      : I(I), G(G), C(C), Self(Self) {}

  bool apply(ShapeRule Rule);

private:
  Size extent(std::optional<int64_t> Dim) const;
  bool isAtMost(const Number &A, const Number &B) const {
    return I.Now.Facts.difference(A, B).High <= 0;
  }
  void restrict(const Cut &Part, const Size &To);
  void dropAxis(std::optional<int64_t> Dim);
  void select(std::optional<int64_t> Dim, const Value &Index);
  void slice(std::optional<int64_t> Dim, const Value &Start, const Value &End,
             const Value &Step);
  int64_t gather(int64_t Dim, ArrayRef<Value> Tensors);
  void index();
  void pieces(ShapeRule Rule);
  void permute(ArrayRef<std::optional<size_t>> Order);
  void reorder(ShapeRule Rule);
  void squeeze();
  void expand();
  void diagonal();

  const Machine &I;
  Outline &G;
  const Call &C;
  const Tensor &Self;
};

} // namespace

Size Viewer::extent(std::optional<int64_t> Dim) const {
  if (const std::optional<size_t> At = axis(G.Sizes, Dim))
    return (*G.Sizes)[*At];
  // Without a rank, only the first step knows which dimension it is at.
  return Self.Sizes || !G.Cuts.empty() ? Size() : I.sizeOf(Self, Dim);
}

/// Cuts a dimension down to neighbouring elements.
void Viewer::restrict(const Cut &Part, const Size &To) {
  G.Cuts.push_back(Part);
  if (To.number() && To.number() == Part.Extent.number() && G.Sizes)
    return;
  const std::optional<size_t> At = axis(G.Sizes, Part.Dim);
  if (!At) {
    G.Sizes.reset();
    if (Part.Dim != 0 || G.Contiguous != Tri::Yes)
      G.Contiguous = Tri::Maybe;
    return;
  }
  const ArrayRef<Size> Outer = ArrayRef(*G.Sizes).take_front(*At);
  if (G.Contiguous != Tri::Yes)
    G.Contiguous = Part.Length > 1 ? G.Contiguous : Tri::Maybe;
  else if (any_of(Outer, [](const Size &One) { return One.atMost() != 1; }))
    G.Contiguous = any_of(Outer, std::mem_fn(&Size::exceedsOne)) &&
                           Part.Length > 0 && Part.Extent.exceedsOne() &&
                           Part.Length != Part.Extent.atMost()
                       ? Tri::No
                       : Tri::Maybe;
  (*G.Sizes)[*At] = To;
}

void Viewer::dropAxis(std::optional<int64_t> Dim) {
  if (const std::optional<size_t> At = axis(G.Sizes, Dim))
    G.Sizes->erase(G.Sizes->begin() + *At);
  else
    G.Sizes.reset();
  G.MayBeScalar = !G.Sizes;
}

void Viewer::select(std::optional<int64_t> Dim, const Value &Index) {
  restrict({Cut::Element, Dim, extent(Dim), 1, Index}, 1);
  dropAxis(Dim);
}

void Viewer::slice(std::optional<int64_t> Dim, const Value &Start,
                   const Value &End, const Value &Step) {
  Cut Part{Cut::Window,
           Dim,
           extent(Dim),
           {},
           Start,
           End,
           Step.isEmpty() ? 1 : Step.constant().value_or(0)};
  if ((Start.isEmpty() || Start.constant() == 0) && End.isEmpty() &&
      Part.Stride == 1)
    return;
  const std::optional<Number> &Extent = Part.Extent.number();
  // A position from the front, where it is known from which end it counts.
  const auto Position = [&](const Value &V,
                            const std::optional<Number> &Default) {
    const auto *N = V.as<Number>();
    if (!N)
      return V.isEmpty() ? Default : std::nullopt;
    if (!N->constant())
      return std::optional(*N);
    if (const std::optional<int64_t> Whole = Part.Extent.constant())
      return std::optional(Number(std::clamp<int64_t>(
          N->offset() + (N->offset() < 0 ? *Whole : 0), 0, *Whole)));
    return N->offset() >= 0 ? std::optional(*N)
           : Extent         ? Extent->plus(*N)
                            : std::nullopt;
  };
  const std::optional<Number> First = Position(Start, 0),
                              Last = Position(End, Extent);
  std::optional<Number> Span =
      First && Last ? Last->minus(*First) : std::nullopt;
  if (!Span && Start.constant().value_or(0) < 0 &&
      (End.isEmpty() || End.constant().value_or(0) < 0))
    Span = End.constant().value_or(0) - *Start.constant();
  if (Span && Span->constant() && Part.Stride > 0)
    Part.Length =
        divideCeilSigned(std::max<int64_t>(Span->offset(), 0), Part.Stride);

  // A slice stops at the end of its dimension.
  const bool Fits = First && Last && Extent && isAtMost(0, *First) &&
                    isAtMost(*Last, *Extent) &&
                    (Part.Length || isAtMost(*First, *Last));
  Size To;
  if (Part.Length && (Fits || Part.Length == 0)) {
    To = *Part.Length;
  } else if (Part.Length) {
    Quantity &Clipped = I.Numbers.fresh(Quantity::Computed);
    Clipped.Range = {0, *Part.Length};
    To = {Number(Clipped), Part.Length > 1};
  } else if (Fits && Part.Stride == 1) {
    To = {Span, false};
  }
  restrict(Part, To);
  if (Part.Stride != 1)
    G.Contiguous =
        Part.Stride > 1 && Part.Length > 1 && G.Contiguous != Tri::Maybe
            ? Tri::No
            : Tri::Maybe;
}

static bool isEllipsis(const Value &V) { return V.as<Text>(); }

/// Indexes from dimension `Dim` on with tensors whose ranks are known. Returns
/// how many dimensions they give.
int64_t Viewer::gather(int64_t Dim, ArrayRef<Value> Tensors) {
  const Geometry First = I.geometryOf(tensorOf(Tensors[0]));
  const auto IsMask = [](const Value &V) {
    return tensorOf(V).Type == DType::Bool || tensorOf(V).Type == DType::UInt8;
  };
  const auto ArePositions = [&](const Value &V) {
    return isIntegral(tensorOf(V).Type) && !IsMask(V);
  };
  Shape Given;
  size_t Used = Tensors.size();
  if (all_of(Tensors, [&](const Value &V) {
        return ArePositions(V) &&
               I.geometryOf(tensorOf(V)).Sizes == First.Sizes;
      })) {
    Given = First.Sizes;
  } else if (all_of(Tensors, [](const Value &V) {
               return tensorOf(V).Sizes && tensorOf(V).Sizes->size() == 1;
             })) {
    Given = Dims(1);
  } else if (Used == 1 && IsMask(Tensors[0]) && First.Sizes) {
    Given = Dims(1);
    Used = First.Sizes->size();
  }
  if (!Given || !G.Sizes || Dim + Used > G.Sizes->size()) {
    G.Sizes.reset();
    return 0;
  }
  G.Sizes->insert(
      G.Sizes->erase(G.Sizes->begin() + Dim, G.Sizes->begin() + Dim + Used),
      Given->begin(), Given->end());
  return static_cast<int64_t>(Given->size());
}

void Viewer::index() {
  if (C.Name == "operator[]")
    return select(0, C[1]);
  const auto Items = elementsOf(C[1]);
  const auto IsAdvanced = [](const Value &V) {
    const auto *T = V.as<Tensor>();
    return T && (T->Type == DType::Bool || T->Type == DType::UInt8 ||
                 !(T->isScalar() || T->MayBeScalar));
  };
  // A bool adds a dimension, and `makeObject` has made it unknown.
  const auto IsUnclear = [](const Value &V) {
    return V.isUnknown() || (V.as<Tensor>() && !V.as<Tensor>()->Sizes);
  };
  const bool Copies = Items && any_of(*Items, IsAdvanced);
  // Tensors that stand side by side give their sizes in their own place.
  const ArrayRef<Value> Tensors =
      Copies ? ArrayRef(*Items).drop_until(IsAdvanced).take_while(IsAdvanced)
             : ArrayRef<Value>();
  const bool Placed =
      G.Sizes && Copies &&
      static_cast<size_t>(count_if(*Items, IsAdvanced)) == Tensors.size() &&
      none_of(*Items, isEllipsis);
  if (!Items || (Copies && !Placed) || any_of(*Items, IsUnclear)) {
    G = {};
    G.IsView = Copies ? Tri::No : Tri::Maybe;
    G.MayBeScalar = !Copies;
    return;
  }
  // After an ellipsis, dimensions count from the end.
  int64_t Dim = 0;
  for (const auto [N, Item] : enumerate(*Items)) {
    if (isEllipsis(Item)) {
      Dim = -count_if(drop_begin(*Items, N + 1),
                      [](const Value &V) { return !V.isEmpty(); });
    } else if (Item.isEmpty()) {
      const bool FromEnd = any_of(ArrayRef(*Items).take_front(N), isEllipsis);
      if (const auto At = axis(G.Sizes, FromEnd ? Dim - 1 : Dim, 1))
        G.Sizes->insert(G.Sizes->begin() + *At, Size(1));
      Dim += !FromEnd && G.Sizes;
    } else if (const auto *Slice = Item.as<Record>()) {
      const auto Bound = [&](int64_t Which) {
        const Value *V = Slice->find(Key::index(Which));
        return V ? *V : Value();
      };
      slice(Dim++, Bound(0), Bound(1), Bound(2));
    } else if (&Item == Tensors.data()) {
      Dim += gather(Dim, Tensors);
    } else if (!IsAdvanced(Item)) {
      select(Dim, Item);
      Dim += Dim < 0;
    }
  }
  if (Copies) {
    G.Cuts.clear();
    G.Contiguous = Tri::Maybe;
    G.IsView = Tri::No;
    G.MayBeScalar = false;
  }
}

void Viewer::pieces(ShapeRule Rule) {
  const std::optional<int64_t> Dim = C.integer(parameters::Dim);
  const int64_t Asked =
      Rule == ShapeRule::Unbind ? 1 : C[1].constant().value_or(0);
  Cut Part{Rule == ShapeRule::Chunk ? Cut::Chunks : Cut::Pieces, Dim,
           extent(Dim)};
  const std::optional<int64_t> Whole = Part.Extent.constant();
  if (Rule == ShapeRule::Chunk)
    Part.Stride = Asked;
  if (Asked > 0 && Rule != ShapeRule::Chunk)
    Part.Length = std::min(Asked, Whole.value_or(Asked));
  else if (Asked > 0 && Whole)
    Part.Length = divideCeilSigned(*Whole, Asked);
  const bool Even = Part.Length > 0 && Whole && *Whole % *Part.Length == 0;
  restrict(Part, Even                          ? *Part.Length
                 : Part.Length > 1 && Dim == 0 ? Size::variable()
                                               : Size());
  if (Rule == ShapeRule::Unbind)
    dropAxis(Dim);
}

void Viewer::permute(ArrayRef<std::optional<size_t>> Order) {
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
    if (New.back().exceedsOne())
      Certain.push_back(*From);
    if (New.back().atMost() != 1)
      Possible.push_back(*From);
  }
  G.Sizes = New;
  if (!is_sorted(Possible))
    G.Contiguous =
        G.Contiguous == Tri::Yes && !is_sorted(Certain) ? Tri::No : Tri::Maybe;
}

void Viewer::reorder(ShapeRule Rule) {
  SmallVector<std::optional<size_t>> Order;
  if (Rule == ShapeRule::Permute) {
    for (const Value &Dim : elementsOf(C[1]).value_or(SmallVector<Value, 4>()))
      Order.push_back(axis(G.Sizes, Dim.constant()));
    return permute(Order);
  }
  const bool Plain = C.Args.size() == 1;
  const auto A = axis(G.Sizes, Plain ? 0 : C[1].constant());
  const auto B = axis(G.Sizes, Plain ? -1 : C[2].constant());
  for (size_t N = 0; A && B && N < G.Sizes->size(); ++N)
    Order.push_back(N == *A ? B : N == *B ? A : N);
  permute(Order);
}

void Viewer::squeeze() {
  const Value Dim = C.named(parameters::Dim);
  const auto Stays = [&](const Size &One) {
    return One.number() && !I.Now.Facts.range(*One.number()).contains(1);
  };
  const auto IsOne = [](const Size &One) { return One.is(1); };
  if (Dim.isEmpty() && G.Sizes && all_of(*G.Sizes, [&](const Size &One) {
        return IsOne(One) || Stays(One);
      })) {
    erase_if(*G.Sizes, IsOne);
  } else if (!Dim.isEmpty() && IsOne(extent(Dim.constant()))) {
    dropAxis(Dim.constant());
  } else if (Dim.isEmpty() || !Stays(extent(Dim.constant()))) {
    G.MayBeScalar =
        !G.Sizes || (Dim.isEmpty() ? none_of(*G.Sizes, Stays)
                                   : G.Sizes->size() <= 1 || !Dim.constant());
    G.Sizes.reset();
  }
}

/// A dimension that is repeated has a stride of zero.
void Viewer::expand() {
  const Shape Old = std::exchange(G.Sizes, requestedShape(I, C[1], {}));
  G.Contiguous = Tri::Maybe;
  for (size_t Back = 1; Old && G.Sizes && Back <= G.Sizes->size(); ++Back) {
    const Size Was = Back <= Old->size() ? (*Old)[Old->size() - Back] : 1;
    Size &New = (*G.Sizes)[G.Sizes->size() - Back];
    if (New == Size())
      New = Was;
    if (Was.is(1) && New.exceedsOne())
      G.Contiguous = Tri::No;
  }
}

void Viewer::diagonal() {
  const bool Plain =
      G.Sizes && G.Sizes->size() == 2 && C.integer(parameters::Offset) == 0;
  const Size Rows = Plain ? (*G.Sizes)[0] : Size();
  const Size Columns = Plain ? (*G.Sizes)[1] : Size();
  const bool Known = Rows.constant() && Columns.constant();
  const bool Tall = Rows.constant() > Columns.constant();
  G.Cuts.push_back({Cut::Diagonal,
                    {},
                    !Known ? Size()
                    : Tall ? Rows
                           : Columns,
                    1});
  G.Sizes = !Plain ? Shape()
                   : Dims{!Known ? join(Rows, Columns)
                          : Tall ? Columns
                                 : Rows};
  G.Contiguous =
      G.Contiguous == Tri::Yes && Rows.exceedsOne() && Columns.exceedsOne()
          ? Tri::No
          : Tri::Maybe;
}

bool Viewer::apply(ShapeRule Rule) {
  switch (Rule) {
  case ShapeRule::Select:
    select(C[1].constant(), C[2]);
    break;
  case ShapeRule::Narrow:
    restrict({Cut::Window, C[1].constant(), extent(C[1].constant()),
              C[3].constant() >= 0 ? C[3].constant() : std::nullopt, C[2],
              C[3]},
             {requestedSize(C[3]).number(), false});
    break;
  case ShapeRule::Slice:
    slice(C[1].constant(), C[2], C[3], C[4]);
    break;
  case ShapeRule::Index:
    index();
    break;
  case ShapeRule::Split:
  case ShapeRule::Chunk:
  case ShapeRule::Unbind:
    pieces(Rule);
    break;
  case ShapeRule::Transpose:
  case ShapeRule::Permute:
    reorder(Rule);
    break;
  case ShapeRule::Expand:
    expand();
    break;
  case ShapeRule::Squeeze:
    squeeze();
    break;
  case ShapeRule::Unsqueeze:
    if (const auto At = axis(G.Sizes, C[1].constant(), 1))
      G.Sizes->insert(G.Sizes->begin() + *At, Size(1));
    else
      G.Sizes.reset();
    G.MayBeScalar = false;
    break;
  case ShapeRule::Diagonal:
    diagonal();
    break;
  default:
    return false;
  }
  return true;
}

bool applyViewRule(const Machine &I, Outline &G, const Call &C, ShapeRule Rule,
                   const Tensor &Self) {
  return Viewer(I, G, C, Self).apply(Rule);
}

} // namespace torchtidy::analysis
