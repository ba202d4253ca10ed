//===- Images.cpp - OpenCV's images ---------------------------------------===//

#include "libtorch-tidy/Model/Images.h"
#include "Analysis/Library/Grids/Grid.h"

using namespace llvm;

namespace torchtidy::analysis {

static images::Pixel pixelOf(const Value &Type) {
  return images::ofType(Type.constant().value_or(-1));
}

static void setPixel(Machine &I, const Call &C, Grid &G, images::Pixel To) {
  G.Depth = Value::of(TypeTag{To.Depth, {}, I.site(C.At)});
  G.Channels = To.Channels ? Value::integer(To.Channels) : Value();
}

static Value fieldOf(const Value &Extent, StringRef Name) {
  return Extent.as<Record>() ? Extent.as<Record>()->field(Name) : Value();
}

static void setSize(Grid &G, const Value &Extent) {
  // An empty size stands for one that is computed from scales.
  const auto Length = [&](StringRef Name) {
    const Value V = fieldOf(Extent, Name);
    return V.constant() == 0 ? Value() : V;
  };
  G.Rows = Length(parameters::Height);
  G.Columns = Length(parameters::Width);
}

static Value newPixels(Machine &I) {
  const Object *Pixels = I.allocate(Object::Heap, {});
  Pixels->Counted = true;
  return Value::pointerTo(Pixels);
}

/// The memory that an image has once something is written to it.
static Value pixelsFor(Machine &I, const Value &Image) {
  const Value Data = Grid(Image).Data;
  return Data.isEmpty() ? newPixels(I) : Data;
}

/// `G` with packed pixels of its own.
static Value newImage(Machine &I, Grid G) {
  G.Data = newPixels(I);
  G.Gap = {};
  return G.record(Kind::Image);
}

/// Reads the sizes and the type with which `Args` begin, and drops them.
static std::optional<Grid> takeFormat(Machine &I, const Call &C,
                                      ArrayRef<Operand> &Args) {
  const size_t Sizes = !Args.empty() && Args[0].kind() == Kind::Int ? 2 : 1;
  if (Args.size() <= Sizes || Args[Sizes].kind() != Kind::Int)
    return std::nullopt;
  Grid G;
  if (Sizes == 1) {
    setSize(G, Args[0].Val);
  } else if (Args[1].kind() == Kind::Int) {
    G.Rows = Args[0].Val;
    G.Columns = Args[1].Val;
  }
  setPixel(I, C, G, pixelOf(Args[Sizes].Val));
  Args = Args.drop_front(Sizes + 1);
  return G;
}

Value makeExtent(const Call &C) {
  const ArrayRef<StringLiteral> Fields = images::fieldsOf(C.Name);
  if (C.Args.size() == 1 && C.Args[0].kind() == Kind::Extent)
    return C[0];
  if (C.Args.size() != Fields.size() ||
      any_of(C.Args, [](const Operand &O) { return !isScalar(O.kind()); }))
    return {};
  Record R{Kind::Extent};
  for (const auto [Name, Arg] : zip(Fields, C.Args))
    R.set(Key::field(Name), Arg.Val);
  return Value::of(std::move(R));
}

/// Whether `Width` columns from `Left` are fewer than all. From the edge, a
/// width that is merely unknown may well be the image's.
static bool isNarrower(const Machine &I, const Value &Left, const Value &Width,
                       const Value &All) {
  const auto *Part = Width.as<Number>(), *Whole = All.as<Number>();
  if (Part && Whole) {
    const Interval Difference = I.Now.Facts.difference(*Part, *Whole);
    if (Difference.High < 0 || Difference.Low >= 0)
      return Difference.High < 0;
    if (any_of(Part->terms(), [&](const Term &T) {
          return T.Of->Is == Quantity::Quotient && T.Of->Dividend == *Whole;
        }))
      return true;
  }
  return Left.constant() != 0;
}

static Value difference(const Value &A, const Value &B) {
  const std::optional<Number> Result =
      A.as<Number>() && B.as<Number>() ? A.as<Number>()->minus(*B.as<Number>())
                                       : std::nullopt;
  return Result ? Value::of(*Result) : Value();
}

/// The part of `C[0]` in a rectangle, in two ranges, or in some columns.
static Value crop(Machine &I, const Call &C, bool OnlyColumns) {
  const Grid Whole = measure(I, C.Args[0]);
  Grid G = Whole;
  Value Left;
  const auto Span = [](const Value &Range) {
    return difference(fieldOf(Range, parameters::End),
                      fieldOf(Range, parameters::Start));
  };
  bool Cuts = true;
  if (OnlyColumns && C.Args[1].kind() == Kind::Int) {
    Left = C[1];
    G.Columns = C.Args.size() > 2 ? difference(C[2], C[1]) : Value::integer(1);
  } else if (OnlyColumns || C.Args.size() > 2) {
    // A range that is not written out may be the whole.
    const Value Range = C.Args.back().Val;
    Cuts = Range.as<Record>();
    Left = fieldOf(Range, parameters::Start);
    G.Columns = Span(Range);
    G.Rows = OnlyColumns ? G.Rows : Span(C[1]);
  } else {
    Cuts = C.Args[1].kind() == Kind::Extent;
    Left = fieldOf(C[1], parameters::Left);
    setSize(G, C[1]);
  }
  if (G.Rows.constant() == 1) {
    G.Gap = {};
  } else if (Cuts && isNarrower(I, Left, G.Columns, Whole.Columns)) {
    Quantity &Gap = I.Numbers.fresh(Quantity::Given);
    Gap.At = I.site(C.At);
    G.Gap = Value::of(Number(Gap));
  }
  return G.record(Kind::Image);
}

/// A proxy for an argument. Through one for an output, the image may get any
/// size and type, and memory of its own in place of a tensor's.
static Value makeProxy(Machine &I, const Call &C) {
  if (C.Args.empty() || C.Args[0].kind() != Kind::Image)
    return I.opaque(C);
  if (!names::isImageOutput(C.Name))
    return C[0].isUnknown() ? measure(I, C.Args[0]).record(Kind::Image) : C[0];
  I.OnLibrary.PointersPassed(C, /*OnHost=*/true);
  const Value Place = I.placeOf(C.Args[0]);
  Grid Changed;
  if (!wrappedData(C[0]))
    Changed.Data = pixelsFor(I, C[0]);
  I.write(Place, Changed.record(Kind::Image));
  return Place;
}

Value makeImage(Machine &I, const Call &C) {
  if (C.At.Type != Kind::Image)
    return makeProxy(I, C);
  if (C.Args.empty()) {
    // It has no pixels yet, so in a join the other side decides.
    Grid Blank;
    Blank.Data = Blank.Channels = Value::empty();
    return Blank.record(Kind::Image);
  }
  if (C.Name != images::PlainClass)
    return I.opaque(C);
  if (C.Args[0].kind() == Kind::Image || Grid(C[0]).Data.as<Pointer>())
    return C.Args.size() > 1 ? crop(I, C, /*OnlyColumns=*/false) : C[0];

  ArrayRef<Operand> Rest = C.Args;
  std::optional<Grid> G = takeFormat(I, C, Rest);
  if (!G)
    return {};
  if (Rest.empty() ||
      (Rest[0].kind() == Kind::Other && Rest[0].At->Label != parameters::Data))
    return newImage(I, *G);
  if (Rest[0].Val.as<RawData>() || Rest[0].Val.as<Pointer>())
    G->Data = Rest[0].Val;
  const Value Made = G->record(Kind::Image);
  // With a step of its own, an image may match a strided tensor.
  if (Rest.size() == 1 || Rest[1].At->is(ir::Implicit)) {
    I.OnLibrary.PointersPassed(C, /*OnHost=*/true);
    I.OnLibrary.Wrapped(C, Made);
  }
  return Made;
}

/// `C` computes the image at `C[1]` from `C[0]`.
static void derive(Machine &I, const Call &C, Action Does) {
  const Grid From =
      C.Args[0].kind() == Kind::Image ? measure(I, C.Args[0]) : Grid(C[0]);
  Grid G = From;
  if (Does == Action::ResizeImage) {
    const auto *Size = find_if(
        C.Args, [](const Operand &O) { return O.kind() == Kind::Extent; });
    setSize(G, Size == C.Args.end() ? Value() : Size->Val);
  } else if (Does == Action::ConvertImage) {
    if (C[2].constant().value_or(0) >= 0)
      G.Depth = Value::of(TypeTag{pixelOf(C[2]).Depth, {}, I.site(C.At)});
  } else if (Does == Action::RecolourImage) {
    const int64_t Channels =
        C[3].constant() == 0
            ? images::channelsAfterConversion(C[2].constant().value_or(-1))
            : 0;
    G.Channels = Channels ? Value::integer(Channels) : Value();
    if (!Channels)
      setSize(G, {});
  }
  G.Data = Grid(I.read(C[1])).Data;
  // An image that is its own output keeps its memory if the format stays.
  if (!G.Data.sameAs(From.Data) ||
      !(Does == Action::FilterImage ||
        (Does == Action::RecolourImage && G.Channels.constant() &&
         G.Channels.constant() == From.Channels.constant())))
    G.Gap = {};
  I.write(C[1], G.record(Kind::Image));
}

static std::optional<Value> askImage(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::GridData: {
    Grid G = measure(I, C.Args[0]);
    // A later row, or a pixel, has only the type in common with the whole.
    if (any_of(C.rest(),
               [](const Operand &O) { return O.Val.constant() != 0; }))
      G.Rows = G.Columns = G.Channels = G.Gap = {};
    return G.describedData(Kind::Image);
  }
  case Action::ImageChannels:
    return measure(I, C.Args[0]).Channels;
  case Action::ImageSize: {
    const Grid G = measure(I, C.Args[0]);
    Record Size{Kind::Extent};
    Size.set(Key::field(parameters::Width), G.Columns);
    Size.set(Key::field(parameters::Height), G.Rows);
    return C.At.Type == Kind::Extent ? Value::of(std::move(Size))
                                     : yieldValue(I, C, I.unknown(C.At.Type));
  }
  case Action::ImageIsPacked: {
    const Value Gap = Grid(C[0]).Gap;
    return Gap.as<Number>() ? I.test(*Gap.as<Number>(), Interval::point(0))
                            : Value();
  }
  case Action::ImageStep:
  case Action::UseGrid:
    return yieldValue(I, C, I.unknown(C.At.Type));
  default:
    return std::nullopt;
  }
}

std::optional<Value> actOnImage(Machine &I, const Call &C, Action Does) {
  Grid G;
  ArrayRef<Operand> Format = C.Args;
  switch (Does) {
  case Action::NewImage:
    setPixel(I, C, G, {pixelOf(C.named(parameters::Depth)).Depth});
    return newImage(I, G);
  case Action::BlankImage:
    if (C.At.On != Kind::Image)
      return newImage(I, takeFormat(I, C, Format).value_or(G));
    Format = C.rest();
    G = takeFormat(I, C, Format).value_or(G);
    G.Data = wrappedData(C[0]) ? Value() : pixelsFor(I, C[0]);
    I.write(C.Args[0].Place, G.record(Kind::Image));
    return Value();
  case Action::ReadImage:
    setPixel(I, C, G,
             images::ofReadMode(C.integer(parameters::Flags).value_or(-1)));
    return newImage(I, G);
  case Action::CloneImage:
    return newImage(I, measure(I, C.Args[0]));
  case Action::CropImage:
  case Action::CropColumns:
    // A typed image's elements are also reached by a call.
    return C.At.Type == Kind::Image ? crop(I, C, Does == Action::CropColumns)
                                    : askImage(I, C, Action::UseGrid);
  case Action::ShareImage:
    G.Data = Grid(C[0]).Data;
    G.Depth = Grid(C[0]).Depth;
    return G.record(Kind::Image);
  case Action::ConvertImage:
  case Action::FilterImage:
  case Action::RecolourImage:
  case Action::ResizeImage:
    // A stand-in's guess takes its images as they are, and may do anything.
    if (C.Args.size() < 2 || C.Args[1].kind() != Kind::Pointer)
      return std::nullopt;
    if (onlyTarget(C[1]) && C.Args[1].At->size() &&
        (*C.Args[1].At)[0].Type == Kind::Image)
      derive(I, C, Does);
    return yieldValue(I, C, I.unknown(C.At.Type));
  default:
    return askImage(I, C, Does);
  }
}

} // namespace torchtidy::analysis
