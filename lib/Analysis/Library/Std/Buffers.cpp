//===- Buffers.cpp - Plain memory and OpenCV's images ---------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

static DType depthOf(const Value &Type) {
  return dtypeFromImageType(Type.constant().value_or(-1));
}

static Value newImage(Machine &I, const Call &C, DType Depth) {
  const Object *Pixels = I.allocate(Object::Heap, {});
  Pixels->Counted = true;
  Pointer Data{{{Pixels, {}}}};
  Data.Depth = I.remember(TypeTag{Depth, {}, I.site(C.At)});
  Record R;
  R.Is = Kind::Image;
  R.set(Key::field(parameters::Data), Value::of(std::move(Data)));
  return Value::of(std::move(R));
}

static DType depthIn(const Value &Image) {
  const Value Data = Image.as<Record>()
                         ? Image.as<Record>()->field(parameters::Data)
                         : Value();
  return Data.as<Pointer>() && Data.as<Pointer>()->Depth
             ? Data.as<Pointer>()->Depth->Type
             : DType::Unknown;
}

static void setDepth(Machine &I, const Call &C, const Value &Image,
                     DType Depth) {
  const Value Place = step(Image, Key::field(parameters::Data));
  const Value Old = I.read(Place);
  if (const auto *P = Old.as<Pointer>()) {
    Pointer Data = *P;
    Data.Depth = I.remember(TypeTag{Depth, {}, I.site(C.At)});
    I.write(Place, Value::of(std::move(Data)));
  }
}

Value makeImage(Machine &I, const Call &C) {
  if (C.At.Type == Kind::Image) {
    // With a step of its own, an image may match a strided tensor.
    if (!C.isGiven(parameters::Step) && !C.isGiven(parameters::Steps))
      I.OnLibrary.PointersPassed(C, /*OnHost=*/true);
    if (!C.Args.empty() && C.Args[0].kind() == Kind::Image)
      return C[0];
    return C.operand(parameters::Data) ||
                   (!C.Args.empty() && !C.operand(parameters::ImageType))
               ? Value()
               : newImage(I, C, depthOf(C.named(parameters::ImageType)));
  }
  // A proxy for an argument, through which an output may get any depth.
  if (C.Args.empty() || C.Args[0].kind() != Kind::Image)
    return I.opaque(C);
  if (!names::isImageOutput(C.Name))
    return C[0];
  const Value Place = I.placeOf(C.Args[0]);
  setDepth(I, C, Place, DType::Unknown);
  return Place;
}

std::optional<Value> actOnBuffer(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Allocate:
    return Value::pointerTo(I.allocate(Object::Heap, {}));
  case Action::Free:
    I.On.BufferChanged(C[0], BufferChange::Freed, C.At, {});
    // What it owned stays in the state, which errs towards silence.
    return Value();
  case Action::Bytes:
    return step(I.placeOf(C.Args[0]), {Key::Rest});
  case Action::ReadBytes:
    for (const Operand &Arg : C.Args)
      if (Arg.At->is(ir::Mutable) && Arg.Val.as<Pointer>())
        I.write(Arg.Val, {});
    return yieldValue(I, C, {});
  case Action::NewImage:
    return newImage(I, C,
                    C.At.On == Kind::Image
                        ? depthIn(C[0])
                        : depthOf(C.named(parameters::Depth)));
  case Action::ReadImage: {
    // Greyscale and colour are read as bytes; other modes keep the file's
    // depth.
    const int64_t Mode = C.integer(parameters::Flags).value_or(-1);
    return newImage(I, C,
                    Mode == 0 || Mode == 1 ? DType::UInt8 : DType::Unknown);
  }
  case Action::ImageData:
    return C[0].as<Record>() ? C[0].as<Record>()->field(parameters::Data)
                             : Value();
  case Action::ConvertImage:
  case Action::FilterImage:
    setDepth(I, C, C[1],
             Does == Action::ConvertImage ? depthOf(C[2]) : depthIn(C[0]));
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
