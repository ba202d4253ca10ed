//===- DeviceMismatch.cpp - torch-device-mismatch -------------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {

/// `Scalars` says that the operation takes a 0-dim tensor from the CPU.
static void compare(Watch &W, const Call &C, StringRef Name,
                    ArrayRef<Value> Inputs, bool Scalars) {
  const auto *Near = find_if(Inputs, [&](const Value &V) {
    const Tensor &T = tensorOf(V);
    return T.Place == Device::Host &&
           (!Scalars ||
            (T.Sizes ? !T.isScalar() : !T.MayBeScalar && !T.Memory.empty()));
  });
  if (Near == Inputs.end() || !W.X.answersForValues())
    return;
  const auto *Far = find_if(Inputs, [&](const Value &V) {
    return W.X.mayBeAccelerator(tensorOf(V).Place);
  });
  if (Far == Inputs.end())
    return;
  W.report(Draft(W.X.site(C.At), Near->From,
                 "'" + Name + "' gets " +
                     quoted(nameOf(Near->From), "one tensor") +
                     " on the CPU and another on " +
                     (tensorOf(*Far).Place == Device::Either
                          ? "the chosen device, so it throws if that is a GPU"
                          : "the GPU, so it throws"))
               .about(nameOf(Near->From))
               .note(tensorOf(*Far).PlaceFrom, "one goes to the device here")
               .note(tensorOf(*Near).PlaceFrom,
                     "the other is on the CPU from here"));
}

void deviceMismatch(Watch &W) {
  const Model &M = W.X.M;
  W.OnLibrary.OperatorApplied += [&](const Call &C, StringRef Name) {
    const ShapeRule Rule = M.op(Name)->Shape;
    const bool OneType = M.has(Name, Trait::OneDType);
    if (OneType || is_contained({ShapeRule::Broadcast, ShapeRule::Cat,
                                 ShapeRule::Stack, ShapeRule::Gather},
                                Rule))
      compare(W, C, Name, C.tensors(),
              !OneType && Rule == ShapeRule::Broadcast);
  };
  W.OnLibrary.LayerApplied +=
      [&](const Call &C, StringRef Name, const Value &Module) {
        if (C[0].as<Tensor>() && tensorOf(C[0]).Place != Device::Unknown &&
            M.layer(Name)->HasParameters)
          compare(W, C, Name, {C[0], parameterOf(W.X, Module)},
                  /*Scalars=*/false);
      };
  W.OnLibrary.LossApplied +=
      [&](const Call &C, const Loss &Function, const Value &) {
        const StringRef Name = Function.Name;
        const bool Broadcasts = M.has(Name, Trait::Broadcasts);
        if (C[0].as<Tensor>() && C[1].as<Tensor>() &&
            Function.Operands.size() == 2 &&
            (Broadcasts || M.has(Name, Trait::OneShape) || M.indexRule(Name)))
          compare(W, C, Name, {C[0], C[1]}, Broadcasts);
      };
}

} // namespace torchtidy::checks
