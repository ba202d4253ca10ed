//===- Autograd.cpp - Backward passes, guards and grad flags --------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

// Fields that no C++ code can name.
static constexpr StringLiteral SavedMode = "$mode";
static constexpr StringLiteral SavedInference = "$inference";
static constexpr StringLiteral GuardStart = "$start";
static constexpr StringLiteral NotDifferentiable = "$not-differentiable";

Tri gradModeOf(const Value &Flag) {
  const std::optional<int64_t> Known = Flag.constant();
  return !Known ? Tri::Maybe : *Known ? Tri::Yes : Tri::No;
}

static Value flagOf(Tri Mode) {
  return Mode == Tri::Maybe ? Value() : Value::integer(Mode == Tri::Yes);
}

Value makeGuard(Machine &I, const Call &C) {
  Record R;
  R.Is = C.At.Type;
  if (R.Is == Kind::DeviceGuard) {
    I.OnLibrary.DeviceChosen(C);
    R.set(Key::field(SavedMode),
          Value::integer(std::exchange(I.Now.DeviceSet, true)));
    return Value::of(std::move(R));
  }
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

void Machine::endGuard(const Record &Guard) {
  if (Guard.Is == Kind::DeviceGuard) {
    Now.DeviceSet = Guard.field(SavedMode).constant() != 0;
    return;
  }
  Now.GradMode = gradModeOf(Guard.field(SavedMode));
  Now.Inference = Guard.field(SavedInference).constant() != 0;
  const int64_t Since = Guard.field(GuardStart).constant().value_or(0);
  erase_if(Now.Switches, [&](const Switch *S) {
    return S->isOfGradMode() && S->Born > Since;
  });
}

Value Machine::applyFunction(const ir::Symbol &Forward, ArrayRef<Operand> Args,
                             const ir::Node &At) {
  const Value Context = temporary({});
  const Value Saved = step(Context, Key::field(parameters::SavedData));
  write(Saved, makeList({}, Kind::Map));
  SmallVector<Operand, 4> All{{nullptr, Context, {}}};
  append_range(All, Args);
  const Call Inputs{At, {}, SmallVector<Operand, 4>(Args)};
  const Tri Mode = std::exchange(Now.GradMode, Tri::No);
  const Id Start = tick();
  const bool Outer = std::exchange(InAutogradForward, true);
  const Value Raw = invoke(Forward, {}, All, At);
  InAutogradForward = Outer;
  Now.GradMode = Mode;

  IdSet Exempt;
  forEachTensor(read(step(Context, Key::field(NotDifferentiable))),
                [&](const Tensor &T) { unite(Exempt, T.Handles); });
  IdSet Outputs;
  const Value Result = rewriteTensors(Raw, [&](const Tensor &T, const Value &) {
    Tensor Out = T;
    if (!intersects(T.Handles, Exempt) && !isIntegral(T.Type)) {
      // An input that is handed back comes out as a view.
      if (T.Born > Start)
        unite(Outputs, T.Handles);
      Histories.derive(Out, Inputs.tensors(), At, {});
    }
    return std::optional(std::move(Out));
  });
  OnLibrary.FunctionApplied(Outputs, read(Saved));
  return Result;
}

static Value backward(Machine &I, const Call &C, Action Does) {
  const bool ReturnsGradients = Does == Action::Grad;
  const Tri Creates = gradModeOf(C.named(parameters::CreateGraph));
  const bool Retains = !C.named(parameters::RetainGraph).isEmpty() &&
                       C.integer(parameters::RetainGraph) != 0;
  // `grad` and `backward(inputs)` use only the part of the graph that leads to
  // their inputs, and are often one of several passes over it.
  const bool Partial =
      ReturnsGradients || !C.named(parameters::Inputs).isEmpty();
  const bool Consumes = Creates == Tri::No && !(Partial && Retains);
  const BackwardPass *Pass =
      Consumes ? I.Histories.pass(C.At, Retains) : nullptr;
  // The pass would throw if unseen code had kept its graph from being recorded.
  if (const auto *Root = C.Args[0].Val.as<Tensor>();
      Root && I.Now.GradMode == Tri::Maybe && Root->History &&
      Root->History->Doubtful && !I.Loops.empty() &&
      Root->History->Born > I.Loops.back().Iteration &&
      !I.Now.isGradSwitchedOff())
    I.Now.GradMode = Tri::Yes;
  I.OnLibrary.Differentiating(C, Does, Pass);
  I.Histories.differentiate(C[0], Pass);
  if (Partial)
    I.Histories.differentiate(C.named(parameters::Inputs), nullptr);
  if (!ReturnsGradients)
    return {};
  Tensor Gradient = I.newTensor();
  if (Creates != Tri::No)
    I.Histories.derive(Gradient, C.tensors(), C.At,
                       {Tri::Maybe, 0, Creates == Tri::Maybe});
  return makeListOf(Value::of(std::move(Gradient)));
}

/// Changes every handle of the receiver, and freezes or thaws its module.
static Value changeHandles(Machine &I, const Call &C, Tri RequiresGrad,
                           bool Detaches) {
  const Value Place = I.placeOf(C.Args[0]);
  const auto *Self = C.Args[0].Val.as<Tensor>();
  if (!Self)
    return yieldPlace(I, C, Place);
  if (RequiresGrad == Tri::Yes)
    erase_if(I.Now.Frozen,
             [&](Id Module) { return is_contained(Self->Owners, Module); });
  else
    I.freeze(Self->Owners);
  if (RequiresGrad != Tri::Yes)
    I.OnLibrary.SetAside(Self->Owners);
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
          I.On.Cut(Handle, /*ByDetaching=*/true);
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
          Changed.strip();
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

std::optional<Value> actOnGraph(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::Backward:
  case Action::Grad:
    return backward(I, C, Does);
  case Action::ReadGrad:
  case Action::InspectGrad:
  case Action::ChangeGrad: {
    // Its gradient is wanted, so it has to stay in the graph.
    I.Histories.differentiate(C[0], nullptr);
    Tensor Gradient = I.newTensor();
    Gradient.IsGradient = true;
    if (const auto *Self = C.Args[0].Val.as<Tensor>()) {
      Gradient.Type = Self->Type;
      Gradient.Sizes = Self->Sizes;
    }
    // Unless it may be a leaf, it has a node exactly if it needs a gradient.
    if (C.At.Type != Kind::Tensor && C.At.is(ir::IsPlace) &&
        C[0].as<Tensor>() && tensorOf(C[0]).Attachment == Graph::Attached)
      return yieldValue(I, C, I.ask(Condition::NeedsGrad, C.Args[0].Place));
    return C.At.Type == Kind::Tensor
               ? yieldValue(I, C, Value::of(std::move(Gradient)))
               : Value();
  }
  case Action::SetRequiresGrad:
    return changeHandles(I, C, gradModeOf(C[1]), /*Detaches=*/false);
  case Action::DetachInPlace:
    return changeHandles(I, C, Tri::No, /*Detaches=*/true);
  case Action::SetGradMode:
    I.setGradMode(gradModeOf(C[0]), C.At);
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
