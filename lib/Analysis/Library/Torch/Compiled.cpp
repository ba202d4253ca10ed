//===- Compiled.cpp - Models that AOTInductor has compiled ----------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// The runner keeps no input and records no graph. The program's text says
/// nothing of the number, dtypes, devices and sizes of its outputs.
std::optional<Value> actOnCompiled(Machine &I, const Call &C, Action Does) {
  if (Does != Action::RunCompiled)
    return std::nullopt;
  for (const Operand &Arg : C.rest()) {
    I.On.Used(Arg.Val, C.At, C.Args);
    // A model may write to its inputs.
    I.forEachTensor(Arg.Val, [&](const Tensor &T) { I.Now.mayWrite(T); });
  }
  Tensor T = I.newTensor();
  T.MayBeScalar = true;
  I.giveStorage(T, C.At);
  return makeListOf(I.produce({C}, std::move(T)));
}

} // namespace torchtidy::analysis
