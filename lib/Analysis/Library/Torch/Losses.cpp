//===- Losses.cpp - Calls of loss functions and modules -------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Whether a loss reduces to a scalar, as it does unless told otherwise.
static bool reduces(const Call &C, const Value &Module) {
  bool Reduces = true;
  const auto Inspect = [&](const Value &Options) {
    const auto *R = Options.as<Record>();
    Reduces &=
        R && none_of(R->Slots, [](const auto &S) {
          return (S.second.template as<Text>() &&
                  S.second.template as<Text>()->Chars == names::NoReduction) ||
                 (S.first.Name == parameters::Reduction &&
                  !S.second.template as<Text>());
        });
  };
  if (C.At.On == Kind::Module || C.At.On == Kind::Script)
    Inspect(Module.as<Record>()
                ? Module.as<Record>()->field(parameters::Options)
                : Value());
  else if (const Operand *Options = C.operand(parameters::Options))
    Inspect(Options->Val);
  else
    Reduces = C.integer(parameters::Reduction).value_or(0) != 0;
  return Reduces;
}

Value applyLoss(Machine &I, const Call &C, const Loss &Function,
                const Value &Weights) {
  I.OnLibrary.LossApplied(C, Function, Weights);
  const SmallVector<Value, 4> Inputs = C.tensors();
  Tensor T = I.newTensor();
  if (const auto *Input = C[0].as<Tensor>()) {
    T.part<Element>() = *Input;
    T.part<Placement>() = *Input;
  }
  if (any_of(Inputs, [&](const Value &V) {
        return !isIntegral(tensorOf(V).Type) && tensorOf(V).Type != T.Type;
      }))
    T.Type = DType::Unknown;
  if (reduces(C, Weights))
    T.Sizes = Dims();
  T.MayBeScalar = !T.Sizes;
  T.OwnsBuffer = Function.OwnsBuffer && T.Sizes;
  I.Histories.derive(T, Inputs, C.At, {Tri::No, 0, false, /*Saves=*/true});
  I.giveStorage(T, C.At);
  return I.produce({C}, std::move(T));
}

} // namespace torchtidy::analysis
