//===- Operators.cpp - Applying the model's operator rules ----------------===//

#include "Analysis/Library/Torch/Shapes.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

void Machine::giveStorage(Tensor &T, const Node &At, bool Sometimes) {
  if (!Sometimes)
    T.Memory.clear();
  T.Memory.push_back(
      &Storages.emplace_back(Storage{tick(), site(At), Sometimes}));
}

Value Machine::produce(const Product &How, Tensor T) {
  for (const Storage *S : T.Memory)
    S->Described |= T.Values || T.Activated;
  OnLibrary.Produced(How, T, T.Tags);
  return Value::of(std::move(T));
}

void Machine::share(const Tensor &T) {
  Now.mayWrite(T);
  OnLibrary.Shared(T);
}

/// Whether the result shares its operand's storage.
static Tri aliases(const Call &C, const Operator &Rules, const Outline &G,
                   const Tensor &Self, const Tensor &Result,
                   const Request &Asked) {
  switch (Rules.Storage) {
  case StorageRule::Fresh:
  case StorageRule::Borrowed:
    return Tri::No;
  case StorageRule::View:
    return Tri::Yes;
  case StorageRule::Index:
    return G.IsView;
  case StorageRule::Reshape:
    return Self.Contiguous == Tri::Yes ? Tri::Yes : Tri::Maybe;
  case StorageRule::Contiguous:
    return C.Args.size() > 1 && !C.Args[1].At->is(ir::Implicit)
               ? Tri::Maybe
               : Self.Contiguous;
  case StorageRule::Unknown:
    return Tri::Maybe;
  case StorageRule::Convert:
    break;
  }
  const auto Differ = [](auto A, auto B) {
    return A != B && A != decltype(A)::Unknown && B != decltype(B)::Unknown;
  };
  const Value Copy = C.named(parameters::Copy);
  if (Copy.constant() == 1 || Differ(Self.Type, Result.Type) ||
      (Differ(Self.Place, Result.Place) &&
       std::max(Self.Place, Result.Place) != Device::Either))
    return Tri::No;
  // A device that is chosen at run time may be the same one, and then the
  // fault is there; an unknown dtype leaves nothing to go on.
  const bool Unsure =
      (Asked.Type &&
       (Self.Type == DType::Unknown || Result.Type == DType::Unknown)) ||
      (Result.Place == Device::Accelerator && Self.Place != Result.Place) ||
      (!Copy.isEmpty() && !Copy.constant());
  return Unsure ? Tri::Maybe : Tri::Yes;
}

/// A 0-dim tensor on the CPU may join tensors on any device.
static Placement placeOfResult(const Machine &I, const Call &C,
                               const Operator &Rules, ArrayRef<Value> Inputs,
                               const Request &Asked) {
  Placement Result{
      Asked.Place.value_or(Inputs.empty() && C.operand(parameters::Tensors)
                               ? Device::Unknown
                               : Device::Host),
      I.site(C.At)};
  if (Asked.Place)
    return Result;
  for (const Value &Input : Inputs)
    if (Result.Place == Device::Host || (Result.Place == Device::Unknown &&
                                         tensorOf(Input).Place != Device::Host))
      Result = tensorOf(Input);
  if (Rules.Shape != ShapeRule::Index && any_of(Inputs, [&](const Value &V) {
        return mayClash(Result.Place, tensorOf(V).Place) &&
               !tensorOf(V).isScalar() && !tensorOf(V).MayBeScalar;
      }))
    Result.Place = Device::Unknown;
  return Result;
}

/// Settles which memory the result has, and how that is laid out.
static void layOut(Machine &I, const Product &How, Tensor &T) {
  const Call &C = How.By;
  const Operator &Rules = *How.Rules;
  if (How.Aliases == Tri::No && Rules.Storage != StorageRule::Borrowed)
    I.giveStorage(T, C.At);
  if (Rules.Storage == StorageRule::Borrowed && !C.operand(parameters::Strides))
    T.Contiguous = Tri::Yes;
  if (How.Inputs.empty())
    return;
  const Tensor &Self = tensorOf(How.Inputs[0]);
  if (How.Aliases != Tri::No) {
    T.Memory = Self.Memory;
    T.OwnsBuffer = Self.OwnsBuffer;
    T.MayBeCopy = Self.MayBeCopy || How.Aliases == Tri::Maybe;
    T.IsGradient = Self.IsGradient;
  }
  if (How.Aliases == Tri::Maybe && (Rules.Storage == StorageRule::Convert ||
                                    Rules.Storage == StorageRule::Contiguous))
    I.giveStorage(T, C.At, /*Sometimes=*/true);
  if (How.Aliases == Tri::Yes && Rules.KeepsGraph) {
    T.Bases = Self.Bases;
    T.Kin = Self.Kin;
    T.Born = Self.Born;
  }

  if (T.Contiguous == Tri::No &&
      (How.Aliases == Tri::Maybe ||
       (How.Aliases == Tri::No && Rules.Storage != StorageRule::Fresh)))
    T.Contiguous = Tri::Maybe;
  const bool Reorders =
      Rules.Shape == ShapeRule::Transpose || Rules.Shape == ShapeRule::Permute;
  const bool Keeps =
      How.Aliases == Tri::Yes
          ? is_contained(
                {ShapeRule::Same, ShapeRule::Squeeze, ShapeRule::Unsqueeze},
                Rules.Shape)
          : I.M.has(C.Name, Trait::Pointwise) && How.Inputs.size() == 1;
  if (Self.Permuted && Keeps && !C.choosesFormat())
    T.Contiguous = Tri::No;
  T.Permuted =
      T.Contiguous == Tri::No &&
      (Reorders ? Self.Contiguous == Tri::Yes : Self.Permuted && Keeps);
  T.StridedFrom = Self.Contiguous == Tri::No ? Self.StridedFrom : I.site(C.At);
}

static void attach(Machine &I, const Product &How, const Tensor &Self,
                   Tri RequiresGrad, Tensor &T) {
  const Operator &Rules = *How.Rules;
  T.Detached = How.Inputs.size() == 1 && Self.Detached;
  if (Rules.KeepsGraph && How.Aliases == Tri::Yes &&
      I.Now.GradMode == Tri::No && !isIntegral(T.Type)) {
    // A view holds its base, and with it the base's graph.
    T.Attachment =
        Self.Attachment == Graph::Leaf ? Graph::Unknown : Self.Attachment;
    T.Presumed = Self.Presumed;
    T.History = Self.History;
    T.Spent = Self.Spent;
    T.SpentBy = Self.SpentBy;
  } else if (Rules.KeepsGraph) {
    Graphs::Derivation Step;
    Step.Saves = I.M.has(How.By.Name, Trait::Saves) &&
                 (Rules.Shape != ShapeRule::Broadcast || How.Inputs.size() > 1);
    I.Histories.derive(T, How.Inputs, How.By.At, Step);
    if (How.Aliases == Tri::Maybe ||
        (Rules.Shape == ShapeRule::Flatten && Self.Attachment == Graph::Leaf))
      Graphs::mayAlias(T, Self);
  } else if (RequiresGrad != Tri::No) {
    // The views of an inference tensor need no gradient, whatever its flag.
    T.Attachment = RequiresGrad == Tri::Yes && !I.Now.Inference
                       ? Graph::Leaf
                       : Graph::Unknown;
  } else {
    T.Detached |= How.Aliases == Tri::Yes;
  }
}

static Value resultOf(Machine &I, const Call &C, const Operator &Rules,
                      ArrayRef<Value> Inputs, const Outline &G) {
  static const Tensor Nothing;
  const bool Converts = Rules.Type == DTypeRule::Convert;
  const Request Asked =
      Converts ? conversionRequest(I.M, C) : requestOf(C.Args);
  const Tensor &Self = Inputs.empty() ? Nothing : tensorOf(Inputs[0]);
  Tensor T = I.newTensor();
  T.part<Element>() = resultType(I, C, Rules, Inputs, Asked.Type);
  T.part<Placement>() = placeOfResult(I, C, Rules, Inputs, Asked);
  T.part<Geometry>() = G;
  T.Contiguous = G.Contiguous;

  const Tri Aliases =
      Inputs.empty() ? Tri::No : aliases(C, Rules, G, Self, T, Asked);
  const bool ReturnsSelf = Converts || Rules.Storage == StorageRule::Contiguous;
  if (ReturnsSelf && Aliases == Tri::Yes &&
      (Self.Attachment != Graph::Leaf || !Asked.Place ||
       (Self.Place == T.Place && T.Place != Device::Unknown))) {
    Tensor Same = Self;
    if (Asked.Place && (Self.Place != T.Place || T.Place != Device::Host))
      Same.loseIdentity();
    if (Asked.Place && (Self.Place != T.Place || T.Place == Device::Unknown)) {
      Same.part<Placement>() = T;
      I.giveStorage(Same, C.At, /*Sometimes=*/true);
      Same.Memory.back()->Described = Same.Values || Same.Activated;
    }
    return Value::of(std::move(Same));
  }
  const Product How{C, &Rules, nullptr, Inputs, Aliases, G.Cuts};
  inferContents(I, C, Rules, Inputs, T);
  attach(I, How, Self, Asked.RequiresGrad, T);
  layOut(I, How, T);
  return I.produce(How, std::move(T));
}

Value applyOperator(Machine &I, const Call &C, const Operator &Rules) {
  // From a list to a list, each result has only its own operand.
  if (C.At.Type == Kind::List && C.Args.size() == 1 &&
      C.Args[0].kind() == Kind::List)
    return anyLike(rewriteTensors(C[0], [&](const Tensor &, const Value &One) {
      return std::optional(
          tensorOf(resultOf(I, C, Rules, One, inferOutline(I, Rules, C, One))));
    }));
  // Any other list comes from an overload that the row is not about.
  if (C.At.Type == Kind::List && Rules.Storage != StorageRule::View)
    return makeListOf(I.unknown(Kind::Tensor));
  // An operand without a value comes from a path that the analysis made up.
  if (any_of(C.Args, [](const Operand &O) {
        return O.kind() == Kind::Tensor && O.At->Label == parameters::Self &&
               !O.Val.as<Tensor>();
      }))
    return I.unknown(Kind::Tensor);
  SmallVector<Value, 4> Inputs = C.tensors();
  const Outline G = inferOutline(I, Rules, C, Inputs);
  // A conversion's other tensor only lends its dtype, and indices have no
  // graph.
  if (!Inputs.empty() && Rules.Storage != StorageRule::Fresh &&
      Rules.Storage != StorageRule::Unknown)
    Inputs.truncate(1);

  Value Result = resultOf(I, C, Rules, Inputs, G);
  Result.Varies = Rules.Storage == StorageRule::Fresh ? 0 : C[0].Varies;
  if (C.At.Type == Kind::List)
    return makeListOf(Result);
  if (C.At.Type != Kind::Tuple)
    return Result;
  if (!Rules.WithIndices)
    return anyLike(Result);
  Operator Positions = Rules;
  Positions.Type = DTypeRule::Long;
  return makeList({Result, resultOf(I, C, Positions, Inputs, G)}, Kind::Tuple);
}

Value Machine::combine(const Call &C) {
  OnLibrary.OperatorApplied(C, C.Name);
  return applyOperator(*this, C, *M.op(C.Name));
}

/// An operator without a row may be differentiable, and may return a view.
static Value applyUnknownOperator(Machine &I, const Call &C) {
  const SmallVector<Value, 4> Inputs = C.tensors();
  Tensor T = I.newTensor();
  T.MayBeScalar = T.MayBeCopy = true;
  I.Histories.derive(T, Inputs, C.At, {Tri::Maybe, 0, /*Doubtful=*/true});
  for (const auto [Index, Input] : enumerate(Inputs)) {
    I.share(tensorOf(Input));
    if (Index) {
      I.OnLibrary.Kept(tensorOf(Input));
    } else {
      T.Memory = tensorOf(Input).Memory;
      Graphs::mayAlias(T, tensorOf(Input));
    }
  }
  return yieldValue(I, C,
                    C.At.Type == Kind::List && Inputs.empty()
                        ? Value()
                        : Value::of(std::move(T)));
}

std::optional<Value> callOperator(Machine &I, const Call &C) {
  if (!is_contained({Kind::Tensor, Kind::Tuple, Kind::List}, C.At.Type))
    return std::nullopt;
  if (const Loss *Function = I.M.loss(C.Name))
    return applyLoss(I, C, *Function);
  if (const Operator *Rules = I.M.op(C.Name)) {
    I.OnLibrary.OperatorApplied(C, C.Name);
    return yieldValue(I, C, applyOperator(I, C, *Rules));
  }

  StringRef Base = C.Name;
  const bool ToOutput = Base.consume_back(names::OutSuffix);
  if (C.At.Type != Kind::Tensor ||
      !(ToOutput || Base.consume_back(names::InPlaceSuffix) ||
        Base.consume_back("=")))
    return applyUnknownOperator(I, C);
  // An output is resized to fit.
  if (const Value Out = C[0]; ToOutput && Out.as<Tensor>()) {
    const Value Written = writeInPlace(I, C);
    replaceData(I, tensorOf(Out), {C.At, C.Name, {}}, Action::SetStorage);
    return C.Args[0].Place.as<Pointer>()
               ? Written
               : yieldValue(I, C, I.unknown(Kind::Tensor));
  }
  const Operator *Rules = I.M.op(Base);
  if (Rules)
    I.OnLibrary.OperatorApplied(C, Base);
  return Rules && Rules->Storage == StorageRule::View && C[0].as<Tensor>()
             ? reshapeInPlace(I, C, *Rules)
             : writeInPlace(I, C);
}

} // namespace torchtidy::analysis
