//===- Shapes.cpp - Sizes and layout of an operator's result --------------===//

#include "Analysis/Library/Torch/Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

Size requestedSize(const Value &V) {
  const auto *N = V.as<Number>();
  return !N || N->constant().value_or(0) < 0 ? Size::variable()
                                             : Size(*N, true);
}

static bool exceedsOne(const Size &One) { return One.exceedsOne(); }

std::optional<Number> product(const Machine &I, ArrayRef<Size> Sizes) {
  std::optional<Number> Total = 1;
  for (const Size &One : Sizes)
    Total = Total && One.number() ? I.Numbers.multiply(*Total, *One.number())
                                  : std::nullopt;
  return Total;
}

Shape requestedShape(const Machine &I, const Value &List, const Shape &From) {
  const auto Items = elementsOf(List);
  if (!Items)
    return std::nullopt;
  Dims Sizes;
  for (const Value &Item : *Items)
    Sizes.push_back(Item.constant() == -1 ? 1 : requestedSize(Item));
  const auto *Open =
      find_if(*Items, [](const Value &Item) { return Item.constant() == -1; });
  if (Open == Items->end())
    return Sizes;
  const auto Total = From ? product(I, *From) : std::nullopt,
             Others = product(I, Sizes);
  // A leading -1 stands for everything, or else for the batch.
  const Size Rest(Total && Others ? I.Numbers.cancel(*Total, *Others)
                                  : std::nullopt,
                  Open == Items->begin() && From && !From->empty() &&
                      (Items->size() == 1 ? any_of(*From, exceedsOne)
                                          : From->front().exceedsOne()));
  // Only `expand` takes several, and keeps those sizes.
  for (const auto [One, Item] : zip(Sizes, *Items))
    if (Item.constant() == -1)
      One = Rest;
  return Sizes;
}

/// Either may be 1, unless it is a constant.
static Size broadcast(const Size &A, const Size &B) {
  if (A.is(1) || B.is(1))
    return A.is(1) ? B : A;
  if (A.constant() || B.constant())
    return std::max(A.constant(), B.constant()).value_or(0);
  return {agreed(A.number(), B.number()), A.isVariable() || B.isVariable()};
}

static void broadcast(const Machine &I, Outline &G, ArrayRef<Value> Inputs) {
  if (Inputs.empty())
    G.Sizes = Dims();
  for (const Value &Input : drop_begin(Inputs, !Inputs.empty())) {
    const Geometry Other = I.geometryOf(tensorOf(Input));
    if (Other.isScalar() || (G.ShapeName && G.ShapeName == Other.ShapeName))
      continue;
    if (G.isScalar()) {
      static_cast<Geometry &>(G) = Other;
      continue;
    }
    G.MayBeScalar &= Other.MayBeScalar;
    G.ShapeName = 0;
    Dims Both(std::max(G.last().size(), Other.last().size()));
    const auto Padded = [](const Geometry &Of, size_t N) {
      return Of.Sizes && N > Of.Sizes->size() ? 1 : Of.fromEnd(N);
    };
    for (size_t N = 1; N <= Both.size(); ++N)
      Both[Both.size() - N] = broadcast(Padded(G, N), Padded(Other, N));
    G.Batched = (G.Batched && Both.size() == G.Tail.size()) ||
                (Other.Batched && Both.size() == Other.Tail.size());
    if (!equal(Both, G.last()))
      G.SizesFrom = Other.SizesFrom;
    if (!Other.Sizes)
      G.Sizes.reset();
    (G.Sizes ? *G.Sizes : G.Tail) = std::move(Both);
  }
}

static void reduce(Outline &G, const Call &C) {
  const Value Dim =
      C.named(C.operand(parameters::Dimensions) ? parameters::Dimensions
                                                : parameters::Dim);
  const Value Keep = C.named(parameters::KeepDim);
  const auto Axes = elementsOf(Dim);
  const bool Keeps = Keep.constant() == 1;
  if (!Keep.isEmpty() && !Keep.constant()) {
    G.Sizes.reset();
  } else if (Dim.isEmpty() || (Axes && Axes->empty())) {
    G.Sizes = !Keeps    ? Dims()
              : G.Sizes ? Shape(Dims(G.Sizes->size(), Size(1)))
                        : std::nullopt;
  } else {
    SmallVector<std::optional<size_t>> Reduced;
    for (const Value &One : Axes.value_or(SmallVector<Value, 4>(1)))
      Reduced.push_back(axis(G.Sizes, One.constant()));
    Dims Left;
    for (size_t I = 0; G.Sizes && I < G.Sizes->size(); ++I)
      if (Keeps || !is_contained(Reduced, I))
        Left.push_back(is_contained(Reduced, I) ? 1 : (*G.Sizes)[I]);
    G.Sizes = is_contained(Reduced, std::nullopt) ? Shape() : Left;
  }
  G.MayBeScalar = !G.Sizes && !Keeps;
}

static Shape literalShape(const Value &Data) {
  if (Data.as<Number>())
    return Dims();
  const auto *List = Data.as<Record>();
  if (!List)
    return std::nullopt;
  Dims Sizes{List->Length ? Size(*List->Length) : Size::variable()};
  if (const Value *First = List->find(Key::index(0));
      First && First->as<Record>())
    append_range(Sizes, *literalShape(*First));
  return Sizes;
}

/// What the C++ type of the data shows: a number has no dimension, and a
/// container of numbers has one.
static Shape typedShape(const ir::Node *Data) {
  while (Data && Data->Type == Kind::Wrapper && Data->size())
    Data = Data->Children[0];
  if (Data && isScalar(Data->Type))
    return Dims();
  return Data && Data->Type == Kind::List && Data->Element != DType::Unknown
             ? Dims{Size::variable()}
             : Shape();
}

static Size range(const Call &C) {
  const auto Start = C.integerOr(parameters::Start, 0),
             End = C.integer(parameters::End),
             Step = C.integerOr(parameters::Step, 1);
  if (Start == 0 && Step == 1)
    return requestedSize(C.named(parameters::End));
  if (!Start || !End || Step.value_or(0) <= 0 || *End < *Start)
    return Size::variable();
  return (*End - *Start + *Step - 1) / *Step;
}

static Shape joined(const Machine &I, const Call &C, Shape Sizes,
                    ArrayRef<Value> Inputs, std::optional<int64_t> Dim,
                    bool Stacks) {
  const auto At = axis(Sizes, Dim, Stacks);
  if (!At)
    return std::nullopt;
  Size Total = elementsOf(C[0]) ? 0 : Size::variable();
  for (const Value &Input : Inputs) {
    const Shape &Other = tensorOf(Input).Sizes;
    if (!Other || Other->size() != Sizes->size())
      return std::nullopt;
    const Size Part = Stacks ? 1 : I.sizeOf(tensorOf(Input), *At);
    Total = {Total.number() && Part.number()
                 ? Total.number()->plus(*Part.number())
                 : std::nullopt,
             Total.isVariable() || Part.isVariable()};
  }
  if (Stacks)
    Sizes->insert(Sizes->begin() + *At, Total);
  else
    (*Sizes)[*At] = Total;
  return Sizes;
}

/// The last sizes of a `cat` of tensors whose rank is unknown.
static void joinTails(Outline &G, const Call &C, ArrayRef<Value> Inputs) {
  const Tensor &First = tensorOf(Inputs[0]);
  const int64_t Dim = C.integer(parameters::Dim).value_or(0);
  const size_t Back = Dim < 0 ? -Dim : First.Tail.size();
  if (!elementsOf(C[0]) || Back > First.Tail.size() ||
      (Dim >= 0 && !(Dim == 1 && First.Batched)))
    return;
  std::optional<Number> Total = 0;
  for (const Value &Input : Inputs) {
    const Size Part = tensorOf(Input).fromEnd(Back);
    Total = Total && Part.number() ? Total->plus(*Part.number()) : std::nullopt;
  }
  G.Tail = First.Tail;
  G.Tail[G.Tail.size() - Back] = {Total, false};
  G.Batched = First.Batched;
}

static Shape matrixProduct(const Shape &Left, const Shape &Right) {
  if (!Left || !Right || Left->empty() || Right->empty() ||
      (Right->size() > 2 && Right->size() != Left->size()))
    return std::nullopt;
  Dims Sizes(Left->begin(), std::prev(Left->end()));
  for (size_t I = 0; I + 2 < Right->size(); ++I)
    Sizes[I] = broadcast(Sizes[I], (*Right)[I]);
  if (Right->size() > 1)
    Sizes.push_back(Right->back());
  return Sizes;
}

void flatten(const Machine &I, Geometry &G, std::optional<int64_t> Start,
             std::optional<int64_t> End) {
  const auto First = axis(G.Sizes, Start), Last = axis(G.Sizes, End);
  if (!First || !Last || *Last < *First) {
    G.Sizes = (Start == 0 || Start == 1) && End == -1 ? Shape(Dims(*Start + 1))
                                                      : std::nullopt;
    return;
  }
  const Dims Merged(G.Sizes->begin() + *First, G.Sizes->begin() + *Last + 1);
  G.Sizes->erase(G.Sizes->begin() + *First, G.Sizes->begin() + *Last);
  (*G.Sizes)[*First] = {product(I, Merged), any_of(Merged, exceedsOne)};
}

static void resize(Outline &G, std::optional<int64_t> Dim, const Size &To) {
  if (const auto At = axis(G.Sizes, Dim))
    (*G.Sizes)[*At] = To;
  else
    G.Sizes.reset();
}

static void takeRequested(const Machine &I, Outline &G, const Call &C) {
  for (const StringRef Name :
       {parameters::Size, parameters::Sizes, parameters::Shape})
    if (const Operand *Arg = C.operand(Name)) {
      G.Sizes = requestedShape(I, Arg->Val, G.Sizes);
      if (const auto *List = Arg->Val.as<Record>())
        G.ShapeName = List->field(ListShape).constant().value_or(0);
      return;
    }
  G.Sizes.reset();
}

static void applyShapeRule(const Machine &I, Outline &G, const Call &C,
                           ShapeRule Rule, ArrayRef<Value> Inputs) {
  const auto Second = [&] {
    return Inputs.size() > 1 ? I.geometryOf(tensorOf(Inputs[1])).Sizes
                             : std::nullopt;
  };
  G.MayBeScalar = false;
  switch (Rule) {
  case ShapeRule::Reduce:
    return reduce(G, C);
  case ShapeRule::NonZero:
    G.Sizes = Dims{Size::variable(),
                   G.Sizes ? static_cast<int64_t>(G.Sizes->size()) : Size()};
    break;
  case ShapeRule::Size:
    return takeRequested(I, G, C);
  case ShapeRule::Data:
    G.Sizes = literalShape(C[0]);
    if (!G.Sizes)
      G.Sizes = typedShape(C.Args[0].At);
    if (C.At.Name == names::ATenTensor && G.isScalar())
      G.Sizes = Dims{Size(1)};
    break;
  case ShapeRule::Range:
    G.Sizes = Dims{range(C)};
    break;
  case ShapeRule::Count:
    G.Sizes = Dims{requestedSize(
        C.operand(parameters::Steps) ? C.named(parameters::Steps) : C[0])};
    break;
  case ShapeRule::Eye:
    G.Sizes = Dims{requestedSize(C[0]),
                   requestedSize(C.operand(parameters::Columns) ? C[1] : C[0])};
    break;
  case ShapeRule::Flatten:
    return flatten(I, G, C.integerOr(parameters::StartDim, 0),
                   C.integerOr(parameters::EndDim, -1));
  case ShapeRule::Other:
  case ShapeRule::Gather:
    G.Sizes = Second();
    break;
  case ShapeRule::Cat:
  case ShapeRule::Stack:
    G.Sizes = joined(I, C, G.Sizes, Inputs, C.integer(parameters::Dim),
                     Rule == ShapeRule::Stack);
    if (!G.Sizes && Rule == ShapeRule::Cat && !Inputs.empty())
      joinTails(G, C, Inputs);
    break;
  case ShapeRule::VStack:
  case ShapeRule::HStack: {
    const bool IsVector = G.Sizes && G.Sizes->size() == 1;
    G.Sizes =
        joined(I, C, G.Sizes, Inputs, Rule == ShapeRule::HStack && !IsVector,
               Rule == ShapeRule::VStack && IsVector);
    break;
  }
  case ShapeRule::Matmul:
    G.Sizes = matrixProduct(G.Sizes, Second());
    G.MayBeScalar = !G.Sizes && C.Name == names::Dot;
    break;
  case ShapeRule::TopK:
    return resize(G, C.integerOr(parameters::Dim, -1), requestedSize(C[1]));
  case ShapeRule::IndexSelect: {
    const Shape Indices = Second();
    return resize(G, C.integer(parameters::Dim),
                  {Indices ? product(I, *Indices) : std::nullopt, false});
  }
  default:
    G.Sizes.reset();
    G.MayBeScalar = true;
  }
}

/// Whether the call takes the first dimension for a batch.
static bool countsOnBatch(const Call &C, ShapeRule Rule) {
  const auto Items = elementsOf(C[1]);
  switch (Rule) {
  case ShapeRule::Flatten:
  case ShapeRule::Select:
    return C[1].constant() == 1;
  case ShapeRule::Reduce:
    return C[1].constant() == 1 ||
           (Items && Items->size() == 1 && Items->front().constant() == 1);
  case ShapeRule::Size:
    return Items && Items->size() == 2 && Items->back().constant() == -1 &&
           Items->front().as<Number>() && !Items->front().constant();
  case ShapeRule::Index:
    return Items && Items->size() > 1 && Items->front().as<Record>() &&
           (*Items)[1].as<Number>();
  default:
    return false;
  }
}

/// Whether the call names only dimensions among the last `Count`, from the end.
static bool staysInTail(const Call &C, ShapeRule Rule, size_t Count) {
  const auto Within = [&](const Value &Dim) {
    return Dim.constant().value_or(0) < 0 &&
           Dim.constant() >= -static_cast<int64_t>(Count);
  };
  switch (Rule) {
  case ShapeRule::Select:
  case ShapeRule::Narrow:
  case ShapeRule::Slice:
  case ShapeRule::Split:
  case ShapeRule::Chunk:
  case ShapeRule::Unbind:
  case ShapeRule::Unsqueeze:
  case ShapeRule::TopK:
    return Within(C.named(parameters::Dim));
  case ShapeRule::Transpose:
    return Within(C[1]) && Within(C[2]);
  case ShapeRule::Index: {
    const auto Items = elementsOf(C[1]);
    return Items && Items->size() > 1 && Items->size() <= Count + 1 &&
           Items->front().as<Text>();
  }
  default:
    return false;
  }
}

static bool applyRule(const Machine &I, Outline &G, const Call &C,
                      ShapeRule Rule, const Tensor &Self,
                      ArrayRef<Value> Inputs) {
  const bool HasBatch = G.Batched && countsOnBatch(C, Rule);
  // One dimension stands for all that the call leaves alone.
  const bool Presumes =
      HasBatch || (!G.Sizes && staysInTail(C, Rule, G.Tail.size()));
  if (Presumes)
    G.fixRank(G.Tail.size() + 1);
  if (HasBatch)
    G.Sizes->front() = I.sizeOf(Self, 0);
  G.ShapeName = 0;
  G.Tail.clear();
  G.Batched = false;
  G.SizesFrom = I.site(C.At);
  const bool Follows = applyViewRule(I, G, C, Rule, Self);
  if (!Follows)
    applyShapeRule(I, G, C, Rule, Inputs);
  // The rank was only presumed, unless the call itself gives one.
  if (Presumes && G.Sizes && !G.Sizes->empty() && Rule != ShapeRule::Flatten &&
      Rule != ShapeRule::Size) {
    G.Tail = Dims(drop_begin(*G.Sizes));
    G.Sizes.reset();
    G.MayBeScalar |= !HasBatch && G.Tail.empty();
  }
  return Follows;
}

Outline inferOutline(const Machine &I, const Operator &Rules, const Call &C,
                     ArrayRef<Value> Inputs) {
  static const Tensor Nothing;
  const Tensor &Self = Inputs.empty() ? Nothing : tensorOf(Inputs[0]);
  Outline G{I.geometryOf(Self), Self.Contiguous};
  bool Follows = false;
  // With two tensors, `max` and `min` work element by element.
  if (Rules.Shape == ShapeRule::Broadcast ||
      (Rules.Shape == ShapeRule::Reduce && Inputs.size() > 1)) {
    broadcast(I, G, Inputs);
  } else if (Rules.Shape == ShapeRule::Leading ||
             Rules.Shape >= ShapeRule::Features) {
    static_cast<Geometry &>(G) =
        layerShape(I, LayerCall::ofFunction(I, C, Rules.Shape), Self);
  } else if (Rules.Shape != ShapeRule::Same) {
    Follows = applyRule(I, G, C, Rules.Shape, Self, Inputs);
  }

  // A copy is dense and keeps its operand's order of dimensions.
  const auto IsContiguous = [](const Value &V) {
    return tensorOf(V).Contiguous == Tri::Yes;
  };
  if (Rules.Layout == LayoutRule::Contiguous)
    G.Contiguous = Tri::Yes;
  else if (Rules.Layout == LayoutRule::Preserve &&
           Rules.Storage == StorageRule::Fresh)
    G.Contiguous = all_of(Inputs, IsContiguous) ? Tri::Yes : Tri::Maybe;
  else if (Rules.Layout == LayoutRule::Unknown && !Follows &&
           !(Rules.Storage == StorageRule::Reshape && G.Contiguous == Tri::Yes))
    G.Contiguous = Tri::Maybe;
  if (C.choosesFormat())
    G.Contiguous = Tri::Maybe;
  if (elementCount(G.Sizes, /*AtMost=*/true).value_or(2) <= 1)
    G.Contiguous = Tri::Yes;
  return G;
}

} // namespace torchtidy::analysis
