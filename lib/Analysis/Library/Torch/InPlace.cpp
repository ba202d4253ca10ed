//===- InPlace.cpp - Operators that change their operand ------------------===//

#include "Analysis/Library/Torch/Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

Value writeInPlace(Machine &I, const Call &C) {
  const auto *Self = C[0].as<Tensor>();
  if (!Self)
    return yieldValue(I, C, I.unknown(Kind::Tensor));
  I.Now.mayWrite(*Self);
  I.OnLibrary.Written(C);
  Value Result = C[0];
  const SmallVector<Value, 4> Inputs = C.tensors();
  if (const auto Add = I.Histories.accumulate(
          C[0], ArrayRef(Inputs).drop_front(),
          {Holding::Accumulated, C.At, C.Args[0].Place, Self->Born})) {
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

/// A call such as `to` may return its operand, of which only the bases are
/// kept.
static bool mayBeOneTensor(const Tensor &A, const Tensor &B) {
  return intersects(A.Handles, B.Handles) || intersects(A.Bases, B.Kin) ||
         intersects(A.Kin, B.Bases) || intersects(A.Kin, B.Kin);
}

Value reshapeInPlace(Machine &I, const Call &C, const Operator &Rules) {
  const Outline G = inferOutline(I, Rules, C, C.tensors());
  const Tensor &Self = tensorOf(C.Args[0].Val);
  const Value Place = I.placeOf(C.Args[0]);
  const Id Identity = I.tick();
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!mayBeOneTensor(T, Self))
      return std::nullopt;
    Tensor Reshaped = T;
    Reshaped.Identity = Identity;
    Reshaped.part<Geometry>() = G;
    Reshaped.part<Layout>() = {G.Contiguous, false, T.OwnsBuffer, I.site(C.At)};
    if (T.Identity && T.Identity == Self.Identity) {
      Reshaped.part<Element>() = Self;
      Reshaped.part<Placement>() = Self;
    } else if (T.Handles != Self.Handles || T.Handles.size() > 1) {
      // It may be another tensor.
      Reshaped.Identity = 0;
      Reshaped.Geometry::join(T);
      Reshaped.Layout::join(T);
    }
    return Reshaped;
  });
  return yieldPlace(I, C, Place);
}

void replaceData(Machine &I, const Tensor &Self, const Call &C, Action Does) {
  const bool Converts = Does == Action::SetData;
  const auto *Source = Converts ? C[1].as<Tensor>() : nullptr;
  for (const Value &Given : C.tensors())
    I.OnLibrary.Kept(tensorOf(Given));
  if (Source)
    I.share(*Source);
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!mayBeOneTensor(T, Self))
      return std::nullopt;
    Tensor New = T;
    I.share(T);
    I.OnLibrary.Rehoused(T, New.Tags);
    New.Identity = 0;
    New.MayBeCopy = true;
    New.part<Geometry>() = {};
    New.MayBeScalar = true;
    New.part<Contents>() = {};
    New.Permuted = false;
    // `resize_` keeps the strides if the sizes are the same already.
    New.Contiguous = Does == Action::SetSizes && T.Contiguous == Tri::Yes
                         ? Tri::Yes
                         : Tri::Maybe;
    if (Converts)
      New.Place = Device::Unknown;
    if (Converts && !(Source && Source->Type == T.Type))
      New.Type = DType::Unknown;
    return New;
  });
  // Converting a module's parameters one by one converts the module.
  if (Converts && !Self.Owners.empty() &&
      !(Source && Source->Type == Self.Type && Source->Place == Self.Place))
    I.Now.Retyped = true;
}

} // namespace torchtidy::analysis
