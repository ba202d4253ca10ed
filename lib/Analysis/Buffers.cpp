//===- Buffers.cpp - Plain memory and OpenCV's images ---------------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

static DType depthOf(const Value &Type) {
  return dtypeFromImageType(Type.constant().value_or(-1));
}

static Value newImage(Interpreter &I, const Call &C, DType Depth) {
  const Object *Pixels = I.allocate(Object::Heap, {});
  Pixels->Counted = true;
  Pointer Data{{{Pixels, {}}}};
  Data.Depth = I.remember(TypeTag{Depth, {}, I.site(C.At)});
  Record R;
  R.Is = Kind::Image;
  R.set(Key::field("data"), Value::of(std::move(Data)));
  return Value::of(std::move(R));
}

static DType depthIn(const Value &Image) {
  const Value Data =
      Image.as<Record>() ? Image.as<Record>()->field("data") : Value();
  return Data.as<Pointer>() && Data.as<Pointer>()->Depth
             ? Data.as<Pointer>()->Depth->Type
             : DType::Unknown;
}

static void setDepth(Interpreter &I, const Call &C, const Value &Image,
                     DType Depth) {
  const Value Place = step(Image, Key::field("data"));
  const Value Old = I.read(Place);
  if (const auto *P = Old.as<Pointer>()) {
    Pointer Data = *P;
    Data.Depth = I.remember(TypeTag{Depth, {}, I.site(C.At)});
    I.write(Place, Value::of(std::move(Data)));
  }
}

Value makeImage(Interpreter &I, const Call &C) {
  if (C.At.Type == Kind::Image) {
    // With a step of its own, an image may match a strided tensor.
    if (!C.isGiven("step") && !C.isGiven("steps"))
      I.Pointers.pass(C, /*OnHost=*/true);
    if (!C.Args.empty() && C.Args[0].kind() == Kind::Image)
      return C[0];
    return C.operand("data") || (!C.Args.empty() && !C.operand("type"))
               ? Value()
               : newImage(I, C, depthOf(C.named("type")));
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

std::optional<Value> actOnBuffer(Interpreter &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Allocate:
    return Value::pointerTo(I.allocate(Object::Heap, {}));
  case Action::Free:
    I.Borrowers.freed(C[0], C.At);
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
                    C.At.On == Kind::Image ? depthIn(C[0])
                                           : depthOf(C.named("ddepth")));
  case Action::ReadImage: {
    // Greyscale and colour are read as bytes; other modes keep the file's
    // depth.
    const int64_t Mode = C.integer("flags").value_or(-1);
    return newImage(I, C,
                    Mode == 0 || Mode == 1 ? DType::UInt8 : DType::Unknown);
  }
  case Action::ImageData:
    return C[0].as<Record>() ? C[0].as<Record>()->field("data") : Value();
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
