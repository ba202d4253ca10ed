//===- Buffers.cpp - Plain memory -----------------------------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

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
  case Action::Compose: {
    if (C.At.Type != Kind::String || !C[0].as<Text>())
      return std::nullopt;
    Quantity &Whole = I.Numbers.fresh(Quantity::Given);
    Whole.Prefix = C[0].as<Text>()->Chars.split('{').first;
    return Value::of(Number(Whole));
  }
  case Action::ReadBytes:
    for (const Operand &Arg : C.Args)
      if (Arg.At->is(ir::Mutable) && Arg.Val.as<Pointer>())
        I.write(Arg.Val, {});
    return yieldValue(I, C, {});
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
