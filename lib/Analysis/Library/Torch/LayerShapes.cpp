//===- LayerShapes.cpp - The sizes of a layer's output --------------------===//

#include "Analysis/Library/Torch/Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

static Value valueOf(const Size &One) {
  return One.number() ? Value::of(*One.number()) : Value();
}

LayerCall LayerCall::ofFunction(const Machine &I, const Call &C,
                                ShapeRule Rule) {
  Record Options{Kind::Settings};
  if (const Operand *Given = C.operand(parameters::Options)) {
    if (!Given->Val.as<Record>())
      return {C, Rule, C.Name, {}};
    Options = *Given->Val.as<Record>();
  }
  for (const Operand &Arg : C.rest())
    if (Arg.At && !Arg.At->is(ir::Implicit))
      Options.set(Key::field(Arg.At->Label), Arg.Val);
  LayerCall L{C, Rule, C.Name, Value::of(Options)};

  const Value Weight = C.named(parameters::Weight);
  const Shape Sizes =
      Weight.as<Tensor>() ? I.geometryOf(tensorOf(Weight)).Sizes : Shape();
  if (Rule == ShapeRule::Embedding) {
    Options.set(Key::index(1), C.named(parameters::Classes));
  } else if (Sizes && Sizes->size() == L.spatial() + 2) {
    const bool Grouped = !L.option(parameters::Groups).isEmpty();
    Options.set(Key::index(0), Grouped ? Value() : valueOf((*Sizes)[1]));
    Options.set(Key::index(1), valueOf((*Sizes)[0]));
    Options.set(Key::index(2),
                makeList(to_vector(map_range(drop_begin(*Sizes, 2), valueOf))));
  } else if (Rule == ShapeRule::Features || Rule == ShapeRule::Channels) {
    L.Rule = Sizes ? ShapeRule::Unknown : Rule;
    Options.Open = true;
  }
  L.Options = Value::of(std::move(Options));
  return L;
}

Value LayerCall::option(StringRef Setter, int64_t Position) const {
  const auto *R = Options.as<Record>();
  if (!R || R->Is != Kind::Settings || R->Open)
    return {};
  for (const Key &K : {Key::field(Setter), Key::index(Position)})
    if (const Value *Given = R->find(K))
      return *Given;
  return Value::empty();
}

/// One number of an option that has one for all dimensions, or one for each.
static std::optional<int64_t> along(const Value &Option, size_t Dim,
                                    std::optional<int64_t> Default) {
  const auto Items = elementsOf(Option);
  if (Option.isEmpty() || (Items && Items->empty()))
    return Default;
  const std::optional<int64_t> N =
      Items && (Items->size() == 1 || Dim < Items->size())
          ? (*Items)[Items->size() == 1 ? 0 : Dim].constant()
          : std::nullopt;
  return N && isUInt<20>(*N) ? N : std::nullopt;
}

/// The number of places that a sliding window takes along one dimension.
static Size slide(const LayerCall &L, size_t Dim, const Size &Input) {
  const bool Pools = L.Rule == ShapeRule::Pool;
  const Value Padding = L.option(parameters::Padding);
  if (Padding.as<Text>() && Padding.as<Text>()->Chars == names::SamePadding)
    return Input;
  // The default stride is the kernel that the constructor got, not a setter's.
  if (Pools && L.option(parameters::Stride).isEmpty() &&
      !L.option({}, 0).isEmpty() && !L.option(parameters::KernelSize).isEmpty())
    return {};
  const auto Kernel = along(L.option(parameters::KernelSize, Pools ? 0 : 2),
                            Dim, {}),
             Stride =
                 along(L.option(parameters::Stride), Dim, Pools ? Kernel : 1),
             Pad = along(Padding, Dim, 0),
             Dilation = along(L.option(parameters::Dilation), Dim, 1),
             Extra = along(L.option(parameters::OutputPadding), Dim, 0),
             Ceils = along(L.option(parameters::CeilMode), 0, 0);
  if (!Kernel || Stride <= 0 || !Pad || !Dilation || !Extra || !Ceils ||
      !Input.number())
    return {};
  const int64_t Reach = *Dilation * (*Kernel - 1) + 1 - 2 * *Pad;
  // A second argument asks for one of the sizes that the stride allows.
  if (L.Rule == ShapeRule::Transposed && L.By.Args.size() > 1 &&
      !L.By.Args[1].At->is(ir::Implicit))
    return {};
  if (L.Rule == ShapeRule::Transposed)
    return {Number(Reach + *Extra - *Stride).plus(*Input.number(), *Stride),
            Input.isVariable()};
  if (!Input.constant())
    return {Stride == 1 ? Input.number()->plus(1 - Reach) : std::nullopt,
            Stride == 1 && Reach <= 1 && Input.isVariable()};
  const int64_t Room = *Input.constant() - Reach;
  // Rounding up adds a window, if that starts before the last padding.
  const int64_t Steps = Room / *Stride;
  const bool Adds = *Ceils && Room % *Stride &&
                    (Steps + 1) * *Stride < *Input.constant() + *Pad;
  return Room < 0 ? Size() : Steps + Adds + 1;
}

static Size features(const LayerCall &L) {
  const Value Given = L.option({}, 1);
  Size Width = Given.isUnknown() ? Size() : requestedSize(Given);
  if (L.Rule != ShapeRule::Recurrent)
    return Width;
  const auto Both = along(L.option(parameters::Bidirectional), 0, 0);
  if (!L.option(parameters::ProjSize).isEmpty() || !Both || !Width.number())
    return Size::variable();
  return {Number().plus(*Width.number(), *Both + 1), true};
}

/// Returns whether the rule says anything of the result.
static bool apply(const Machine &I, const LayerCall &L, Geometry &G) {
  const size_t Spatial = L.spatial();
  switch (L.Rule) {
  case ShapeRule::Flatten:
    if (G.Batched && L.option(parameters::StartDim).isEmpty())
      G.fixRank(G.Tail.size() + 1);
    G.Tail.clear();
    G.Batched = false;
    flatten(I, G,
            L.option(parameters::StartDim).isEmpty()
                ? 1
                : L.option(parameters::StartDim).constant(),
            L.option(parameters::EndDim).isEmpty()
                ? -1
                : L.option(parameters::EndDim).constant());
    return true;
  case ShapeRule::Embedding:
    G.trailing(0)->push_back(features(L));
    G.Batched = false;
    return true;
  case ShapeRule::Recurrent:
    G.Batched = !G.Sizes && G.trailing(2)->size() == 2;
    [[fallthrough]];
  case ShapeRule::Features:
    if (G.trailing(1))
      G.trailing(1)->back() = features(L);
    return G.trailing(1);
  case ShapeRule::Channels:
  case ShapeRule::Transposed:
  case ShapeRule::Pool:
  case ShapeRule::Adaptive: {
    if (!G.trailing(Spatial + 1))
      return false;
    G.Batched = G.Tail.size() == Spatial + 1;
    const auto Last = MutableArrayRef(*G.trailing(0)).take_back(Spatial + 1);
    if (L.Rule == ShapeRule::Channels || L.Rule == ShapeRule::Transposed)
      Last[0] = features(L);
    for (size_t Dim = 0; Dim < Spatial; ++Dim)
      if (L.Rule != ShapeRule::Adaptive)
        Last[Dim + 1] = slide(L, Dim, Last[Dim + 1]);
      else
        Last[Dim + 1] = {along(L.option(parameters::OutputSize, 0), Dim, {}),
                         false};
    return true;
  }
  case ShapeRule::Resampled:
    if (!G.Batched && (!G.Sizes || G.Sizes->size() < 3))
      return false;
    for (Size &One : drop_begin(*G.trailing(0), G.Sizes ? 2 : 1))
      One = {};
    return true;
  case ShapeRule::Leading:
    if (!G.Sizes || G.Sizes->size() < 2)
      return false;
    // Only a batch is sure to keep its size.
    std::fill(G.Sizes->begin() + (G.Sizes->size() >= Spatial + 2),
              G.Sizes->end(), Size());
    return true;
  default:
    return false;
  }
}

Shape weightShape(ShapeRule Rule, const Value &Options) {
  const auto *R = Options.as<Record>();
  const Value *First = R ? R->find(Key::index(0)) : nullptr,
              *Second = R ? R->find(Key::index(1)) : nullptr;
  if (!First || !Second || R->Open ||
      (Rule != ShapeRule::Features && Rule != ShapeRule::Embedding))
    return std::nullopt;
  if (Rule == ShapeRule::Features)
    std::swap(First, Second);
  return Dims{requestedSize(*First), requestedSize(*Second)};
}

Geometry layerShape(const Machine &I, const LayerCall &L, const Tensor &Input) {
  Geometry G = I.geometryOf(Input);
  // These take a batch, where the other layers also take one example.
  if (L.Rule == ShapeRule::BatchNorm && L.spatial() > 1 && !G.Sizes)
    G.fixRank(L.spatial() + 2);
  if (is_contained({ShapeRule::Same, ShapeRule::BatchNorm, ShapeRule::GroupNorm,
                    ShapeRule::LayerNorm},
                   L.Rule))
    return G;
  if (!apply(I, L, G))
    G = {};
  G.ShapeName = 0;
  G.MayBeScalar = false;
  G.SizesFrom = I.site(L.By.At);
  return G;
}

} // namespace torchtidy::analysis
