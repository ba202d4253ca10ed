//===- Autograd.cpp - Backward passes, guards and grad flags --------------===//

#include "Library.h"

using namespace llvm;

namespace torchtidy::analysis {

Tri gradModeOf(const Value &Flag) {
  const std::optional<int64_t> Known = Flag.constant();
  return !Known ? Tri::Maybe : *Known ? Tri::Yes : Tri::No;
}

static Value flagOf(Tri Mode) {
  return Mode == Tri::Maybe ? Value() : Value::integer(Mode == Tri::Yes);
}

Value makeGuard(Interpreter &I, const Call &C) {
  Record R;
  R.Is = Kind::Guard;
  R.set(Key::field(SavedMode), flagOf(I.Now.GradMode));
  R.set(Key::field(GuardStart), Value::integer(I.tick()));
  Tri Argument = C.Args.empty() ? Tri::Maybe : gradModeOf(C[0]);
  R.set(Key::field(SavedInference), Value::integer(I.Now.Inference));
  if (I.M.has(C.Name, Trait::Inference)) {
    I.Now.Inference = Argument != Tri::No;
    if (Argument != Tri::Maybe)
      Argument = Argument == Tri::Yes ? Tri::No : Tri::Yes;
  }
  I.Now.GradMode = C.Args.empty() ? Tri::No : Argument;
  return Value::of(std::move(R));
}

static Value backward(Interpreter &I, const Call &C, bool ReturnsGradients) {
  const Tri Creates = gradModeOf(C.named("create_graph"));
  const bool Retains =
      !C.named("retain_graph").isEmpty() && C.integer("retain_graph") != 0;
  // `grad` and `backward(inputs)` use only the part of the graph that leads to
  // their inputs, and are often one of several passes over it.
  const bool Partial = ReturnsGradients || !C.named("inputs").isEmpty();
  const bool Consumes = Creates == Tri::No && !(Partial && Retains);
  I.Passes.backward(C[0], C.At);
  if (!ReturnsGradients)
    I.Updates.backward(C.At);
  I.Histories.differentiate(C[0], Consumes ? I.Histories.pass(C.At, Retains)
                                           : nullptr);
  if (Partial)
    I.Histories.differentiate(C.named("inputs"), nullptr);
  if (!ReturnsGradients)
    return {};
  Tensor Gradient = I.newTensor();
  if (Creates != Tri::No)
    I.Histories.derive(Gradient, C.tensors(), C.At,
                       {Tri::Maybe, 0, Creates == Tri::Maybe});
  return makeListOf(Value::of(std::move(Gradient)));
}

/// Changes every handle of the receiver, and freezes or thaws its module.
static Value changeHandles(Interpreter &I, const Call &C, Tri RequiresGrad,
                           bool Detaches) {
  const Value Place = I.placeOf(C.Args[0]);
  const auto *Self = C.Args[0].Val.as<Tensor>();
  if (!Self)
    return yieldPlace(I, C, Place);
  if (RequiresGrad == Tri::Yes)
    erase_if(I.Now.Frozen,
             [&](Id Module) { return is_contained(Self->Owners, Module); });
  else
    unite(I.Now.Frozen, Self->Owners);
  if (RequiresGrad != Tri::Yes) {
    I.Registry.exempt(Self->Owners);
    I.Passes.mayFreeze(Self->Owners);
  }
  I.rewriteAll(
      [&](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
        const bool MayBeSame = intersects(T.Handles, Self->Handles);
        if (!MayBeSame && !mayShareBase(T, *Self))
          return std::nullopt;
        // A loop over several tensors gets to each of them.
        const bool IsSame =
            T.Handles == Self->Handles || (MayBeSame && C[0].Varies);
        const bool IsOtherView = !MayBeSame && intersects(T.Bases, Self->Bases);
        if (Detaches && !IsOtherView)
          I.Histories.cut(Handle, /*ByDetaching=*/true);
        // The flag means nothing on a tensor that has a history.
        if (!Detaches && T.Attachment == Graph::Attached)
          return std::nullopt;
        Tensor Changed = T;
        // Under an inference guard, `detach_` does nothing.
        if (!IsSame || (Detaches && I.Now.Inference)) {
          if (RequiresGrad != Tri::No)
            return Graphs::mayAttach(T, *Self);
          if (T.Attachment == Graph::None || IsOtherView)
            return std::nullopt;
          Changed = Detaches ? I.Histories.obscure(T) : T;
          Changed.Attachment = Graph::Unknown;
        } else if (Detaches) {
          Graphs::strip(Changed);
          Changed.Detached = true;
        } else if (RequiresGrad == Tri::No) {
          Changed.Attachment =
              T.Attachment == Graph::Leaf ? Graph::None : T.Attachment;
        } else {
          Changed.Attachment = RequiresGrad == Tri::Yes && !I.Now.Inference
                                   ? Graph::Leaf
                                   : Graph::Unknown;
        }
        return Changed;
      });
  return yieldPlace(I, C, Place);
}

std::optional<Value> actOnGraph(Interpreter &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Backward:
  case Action::Grad:
    return backward(I, C, Does == Action::Grad);
  case Action::InspectGrad:
  case Action::ChangeGrad: {
    // Its gradient is wanted, so it has to stay in the graph.
    I.Histories.differentiate(C[0], nullptr);
    if (Does == Action::ChangeGrad)
      I.Updates.mayClear();
    Tensor Gradient = I.newTensor();
    Gradient.IsGradient = true;
    if (const auto *Self = C.Args[0].Val.as<Tensor>()) {
      Gradient.Type = Self->Type;
      Gradient.Sizes = Self->Sizes;
    }
    return C.At.Type == Kind::Tensor
               ? yieldValue(I, C, Value::of(std::move(Gradient)))
               : Value();
  }
  case Action::SetRequiresGrad:
    return changeHandles(I, C, gradModeOf(C[1]), /*Detaches=*/false);
  case Action::DetachInPlace:
    return changeHandles(I, C, Tri::No, /*Detaches=*/true);
  case Action::SetGradMode:
    I.Passes.setGradMode(gradModeOf(C[0]), C.At);
    return Value();
  case Action::GetGradMode:
    return flagOf(I.Now.GradMode);
  case Action::NonDifferentiable:
    I.write(step(I.placeOf(C.Args[0]), Key::field(NotDifferentiable)), C[1]);
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
