//===- InPlace.cpp - Operators that change their operand ------------------===//

#include "Library.h"
#include "Shapes.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

Value writeInPlace(Interpreter &I, const Call &C) {
  const auto *Self = C[0].as<Tensor>();
  if (!Self)
    return yieldValue(I, C, I.unknown(Kind::Tensor, I.tick()));
  Views::written(*Self);
  examineWrite(I, C);
  if (Self->IsGradient && names::canZero(C.Name))
    I.Updates.mayClear();
  if (!Self->Owners.empty() || Self->Detached)
    I.Updates.mayReload();
  Value Result = C[0];
  const SmallVector<Value, 4> Inputs = C.tensors();
  if (const auto Add = I.Histories.accumulate(
          C[0], ArrayRef(Inputs).drop_front(), C.At, Self->Born)) {
    I.rewriteAll([&](const Tensor &T, const Value &) {
      return intersects(T.Bases, Self->Bases) && !isIntegral(T.Type)
                 ? std::optional(Add(T))
                 : Graphs::mayAttach(T, *Self);
    });
    Result = Result.with(Add(*Self));
  }
  return C.Args[0].Place.as<Pointer>() ? yieldPlace(I, C, C.Args[0].Place)
                                       : yieldValue(I, C, Result);
}

Value reshapeInPlace(Interpreter &I, const Call &C, const Operator &Rules) {
  const Geometry G = inferGeometry(Rules, C, C.tensors());
  I.forgetSizes();
  const Tensor &Self = tensorOf(C.Args[0].Val);
  const Value Place = I.placeOf(C.Args[0]);
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!intersects(T.Handles, Self.Handles))
      return std::nullopt;
    Tensor Reshaped = T;
    Reshaped.Sizes = G.Sizes;
    Reshaped.MayBeScalar = G.MayBeScalar;
    Reshaped.Contiguous = G.Contiguous;
    Reshaped.Permuted = false;
    Reshaped.Width = UnknownSize;
    Reshaped.StridedFrom = I.site(C.At);
    return Reshaped;
  });
  return yieldPlace(I, C, Place);
}

} // namespace torchtidy::analysis
