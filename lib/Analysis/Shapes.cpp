//===- Shapes.cpp - Sizes and layout of an operator's result --------------===//

#include "Shapes.h"
#include "Views.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

int64_t requestedSize(const Value &V) {
  const std::optional<int64_t> Size = V.constant();
  return Size && *Size >= 0 ? *Size : RuntimeSize;
}

std::optional<size_t> axis(const Shape &Sizes, std::optional<int64_t> Dim,
                           int64_t Extra) {
  if (!Sizes || !Dim)
    return std::nullopt;
  const int64_t Rank = static_cast<int64_t>(Sizes->size()) + Extra;
  if (*Dim < -Rank || *Dim >= Rank)
    return std::nullopt;
  return *Dim < 0 ? *Dim + Rank : *Dim;
}

Shape requestedShape(const Value &List, const Shape &From) {
  const auto Items = elementsOf(List);
  if (!Items)
    return std::nullopt;
  Dims Sizes;
  for (const Value &Item : *Items)
    Sizes.push_back(Item.constant() == -1 ? 1 : requestedSize(Item));
  const auto Total = elementCount(From), Others = elementCount(Sizes);
  // A leading -1 stands for everything, or else for the batch.
  const bool Several = From && !From->empty() &&
                       (Items->size() == 1 ? any_of(*From, exceedsOne)
                                           : exceedsOne(From->front()));
  for (const auto [Size, Item] : zip(Sizes, *Items))
    if (Item.constant() == -1)
      Size = Total && Others > 0                 ? *Total / *Others
             : Several && &Size == Sizes.begin() ? RuntimeSize
                                                 : UnknownSize;
  return Sizes;
}

static Shape broadcast(ArrayRef<Value> Inputs) {
  Dims Sizes;
  for (const Value &Input : Inputs) {
    const Shape &Other = Input.as<Tensor>()->Sizes;
    if (!Other)
      return std::nullopt;
    if (Other->size() > Sizes.size())
      Sizes.insert(Sizes.begin(), Other->size() - Sizes.size(), 1);
    for (auto [Size, Theirs] : zip(reverse(Sizes), reverse(*Other)))
      if (Theirs != 1)
        Size = Size == 1 ? Theirs : std::max(Size, Theirs);
  }
  return Sizes;
}

static void reduce(Geometry &G, const Call &C) {
  const Value Dim = C.named("dim");
  const Value Keep = C.named("keepdim");
  const auto Axes = elementsOf(Dim);
  const bool Keeps = Keep.constant() == 1;
  if (!Keep.isEmpty() && !Keep.constant()) {
    G.Sizes.reset();
  } else if (Dim.isEmpty() || (Axes && Axes->empty())) {
    G.Sizes = !Keeps    ? Dims()
              : G.Sizes ? Shape(Dims(G.Sizes->size(), 1))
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
  Dims Sizes{List->Length.value_or(RuntimeSize)};
  if (const Value *First = List->find(Key::index(0));
      First && First->as<Record>())
    append_range(Sizes, *literalShape(*First));
  return Sizes;
}

static Shape range(const Call &C) {
  const auto Start = C.integerOr("start", 0), End = C.integer("end"),
             Step = C.integerOr("step", 1);
  if (!Start || !End || Step.value_or(0) <= 0 || *End < *Start)
    return Dims{RuntimeSize};
  return Dims{(*End - *Start + *Step - 1) / *Step};
}

static Shape joined(const Call &C, ArrayRef<Value> Inputs, bool Stacks) {
  const auto Items = elementsOf(C[0]);
  Shape Sizes = Inputs.empty() ? Shape() : Inputs[0].as<Tensor>()->Sizes;
  const auto At = axis(Sizes, C.integer("dim"), Stacks);
  if (!At)
    return std::nullopt;
  int64_t Total = Items ? 0 : RuntimeSize;
  for (const Value &Input : Inputs) {
    const Shape &Other = Input.as<Tensor>()->Sizes;
    if (!Other || Other->size() != Sizes->size())
      return std::nullopt;
    const int64_t Part = Stacks ? 1 : (*Other)[*At];
    Total = Total < 0 ? Total : Part < 0 ? Part : Total + Part;
  }
  if (Stacks)
    Sizes->insert(Sizes->begin() + *At, Total);
  else
    (*Sizes)[*At] = Total;
  return Sizes;
}

static Shape product(const Shape &Left, const Shape &Right) {
  if (!Left || !Right || Left->empty() || Right->empty() ||
      (Right->size() > 2 && Right->size() != Left->size()))
    return std::nullopt;
  Dims Sizes(Left->begin(), std::prev(Left->end()));
  if (Right->size() > 2)
    for (size_t I = 0; I + 2 < Right->size(); ++I)
      Sizes[I] = Sizes[I] == 1 ? (*Right)[I] : Sizes[I];
  if (Right->size() > 1)
    Sizes.push_back(Right->back());
  return Sizes;
}

static void flatten(Geometry &G, const Call &C) {
  const bool Whole = C.named("start_dim").isEmpty();
  const auto Start = Whole ? 0 : C.integer("start_dim"),
             End = Whole ? -1 : C.integer("end_dim");
  const auto First = axis(G.Sizes, Start), Last = axis(G.Sizes, End);
  if (!First || !Last || *Last < *First) {
    G.Sizes = Start == 0 && End == -1 ? Shape(Dims{UnknownSize}) : std::nullopt;
    return;
  }
  const Dims Merged(G.Sizes->begin() + *First, G.Sizes->begin() + *Last + 1);
  G.Sizes->erase(G.Sizes->begin() + *First, G.Sizes->begin() + *Last);
  (*G.Sizes)[*First] = elementCount(Merged).value_or(
      any_of(Merged, exceedsOne) ? RuntimeSize : UnknownSize);
}

static void resize(Geometry &G, std::optional<int64_t> Dim, int64_t Size) {
  if (const auto At = axis(G.Sizes, Dim))
    (*G.Sizes)[*At] = Size;
  else
    G.Sizes.reset();
}

static void applyShapeRule(Geometry &G, const Call &C, ShapeRule Rule,
                           ArrayRef<Value> Inputs) {
  const Shape Second =
      Inputs.size() > 1 ? Inputs[1].as<Tensor>()->Sizes : std::nullopt;
  const bool WasScalar = std::exchange(G.MayBeScalar, false);
  switch (Rule) {
  case ShapeRule::Same:
    G.MayBeScalar = WasScalar;
    break;
  case ShapeRule::Reduce:
    // With two tensors, `max` and `min` work element by element.
    if (Inputs.size() < 2)
      return reduce(G, C);
    [[fallthrough]];
  case ShapeRule::Broadcast:
    G.Sizes = broadcast(Inputs);
    G.MayBeScalar = !G.Sizes && all_of(Inputs, [](const Value &V) {
      return V.as<Tensor>()->MayBeScalar || V.as<Tensor>()->Sizes == Dims();
    });
    break;
  case ShapeRule::Leading:
    if (G.Sizes && G.Sizes->size() > 1)
      std::fill(G.Sizes->begin() + 1, G.Sizes->end(), UnknownSize);
    else
      G.Sizes.reset();
    break;
  case ShapeRule::Size:
    for (const StringRef Name : {"size", "sizes", "shape"})
      if (const Operand *Arg = C.operand(Name)) {
        G.Sizes = requestedShape(Arg->Val, G.Sizes);
        if (const auto Items = elementsOf(Arg->Val))
          for (const Value &Item : *Items)
            if (const auto *N = Item.as<Number>(); N && N->Symbol)
              unite(G.SizedBy, {N->Symbol});
        return;
      }
    G.Sizes.reset();
    break;
  case ShapeRule::Data:
    G.Sizes = literalShape(C[0]);
    if (C.At.Name == names::ATenTensor && G.Sizes == Dims())
      G.Sizes = Dims{1};
    break;
  case ShapeRule::Range:
    G.Sizes = range(C);
    break;
  case ShapeRule::Count:
    G.Sizes = Dims{requestedSize(C.operand("steps") ? C.named("steps") : C[0])};
    break;
  case ShapeRule::Eye:
    G.Sizes =
        Dims{requestedSize(C[0]), requestedSize(C.operand("m") ? C[1] : C[0])};
    break;
  case ShapeRule::Flatten:
    return flatten(G, C);
  case ShapeRule::Other:
  case ShapeRule::Gather:
    G.Sizes = Second;
    break;
  case ShapeRule::Cat:
  case ShapeRule::Stack:
    G.Sizes = joined(C, Inputs, Rule == ShapeRule::Stack);
    break;
  case ShapeRule::Matmul:
    G.Sizes = product(G.Sizes, Second);
    G.MayBeScalar = !G.Sizes && C.Name == names::Dot;
    break;
  case ShapeRule::TopK:
    return resize(G, C.integer("dim"), requestedSize(C[1]));
  case ShapeRule::IndexSelect:
    return resize(G, C.integer("dim"),
                  elementCount(Second).value_or(UnknownSize));
  default:
    G.Sizes.reset();
    G.MayBeScalar = true;
  }
}

/// A copy is dense and keeps its operand's order of dimensions.
static Tri layoutOfCopy(ArrayRef<Value> Inputs) {
  if (all_of(Inputs, [](const Value &V) {
        return V.as<Tensor>()->Contiguous == Tri::Yes;
      }))
    return Tri::Yes;
  return Tri::Maybe;
}

Geometry inferGeometry(const Operator &Rules, const Call &C,
                       ArrayRef<Value> Inputs) {
  Geometry G;
  if (const auto *Self = Inputs.empty() ? nullptr : Inputs[0].as<Tensor>()) {
    G.Sizes = Self->Sizes;
    G.Born = Self->Born;
    G.SizedBy = Self->SizedBy;
    G.How = Self->How;
    G.Contiguous = Self->Contiguous;
    G.MayBeScalar = Self->MayBeScalar;
  }
  const bool Follows = applyViewRule(G, C, Rules.Shape);
  if (!Follows)
    applyShapeRule(G, C, Rules.Shape, Inputs);

  const bool Copies = Rules.Storage == StorageRule::Fresh;
  if (Rules.Layout == LayoutRule::Contiguous)
    G.Contiguous = Tri::Yes;
  else if (Rules.Layout == LayoutRule::Preserve && Copies)
    G.Contiguous = layoutOfCopy(Inputs);
  else if (Rules.Layout == LayoutRule::Unknown && !Follows &&
           !(Rules.Storage == StorageRule::Reshape && G.Contiguous == Tri::Yes))
    G.Contiguous = Tri::Maybe;
  if (C.isGiven("memory_format"))
    G.Contiguous = Tri::Maybe;
  if (elementCount(G.Sizes).value_or(2) <= 1)
    G.Contiguous = Tri::Yes;
  return G;
}

} // namespace torchtidy::analysis
