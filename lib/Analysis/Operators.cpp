//===- Operators.cpp - Applying the model's operator rules ----------------===//

#include "Arguments.h"
#include "Library.h"
#include "Shapes.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

/// A C++ number counts only by its category.
static DType scalarType(DType Element, DType Default) {
  return isFloating(Element)     ? Default
         : Element > DType::Bool ? DType::Int64
                                 : Element;
}

static DType promoted(Interpreter &I, const Call &C, ArrayRef<Value> Inputs) {
  // `IsScalar` decides for the operands whose rank could be zero.
  const auto Under = [&](function_ref<bool(const Value &)> IsScalar) {
    std::optional<DType> Ranked, Unranked;
    for (const Value &Input : Inputs) {
      const Tensor &T = tensorOf(Input);
      auto &Group =
          (T.Sizes ? T.Sizes->empty() : T.MayBeScalar && IsScalar(Input))
              ? Unranked
              : Ranked;
      Group = Group ? promote(*Group, T.Type) : T.Type;
    }
    return Ranked && Unranked
               ? promoteWeak(*Ranked, *Unranked)
               : Ranked.value_or(Unranked.value_or(DType::Unknown));
  };
  DType Type = Under([](const Value &) { return false; });
  // If ranks matter, they do so with all of those operands but one as scalars.
  for (const Value &Ranked : Inputs)
    if (Under([&](const Value &V) { return &V != &Ranked; }) != Type)
      Type = DType::Unknown;
  for (const Operand &Arg : C.Args)
    if (Arg.kind() == Kind::Wrapper && !Arg.At->is(ir::Implicit) &&
        !Arg.Val.isEmpty() && !Arg.Val.as<Tensor>() && !Arg.Val.as<Text>())
      Type = promoteWeak(Type, scalarType(Arg.At->Element, I.Now.DefaultType));
  return Type;
}

static DType resultType(Interpreter &I, const Call &C, DTypeRule Rule,
                        ArrayRef<Value> Inputs) {
  const DType Default = I.Now.DefaultType;
  const DType First =
      Inputs.empty() ? DType::Unknown : tensorOf(Inputs[0]).Type;
  switch (Rule) {
  case DTypeRule::Unknown:
    return DType::Unknown;
  case DTypeRule::Same:
  case DTypeRule::Convert:
    return First;
  case DTypeRule::Divide:
    if (!C.named("rounding_mode").isEmpty())
      return promoted(I, C, Inputs);
    [[fallthrough]];
  case DTypeRule::Float: {
    const DType Type = promoted(I, C, Inputs);
    return isIntegral(Type) ? Default : Type;
  }
  case DTypeRule::Promote:
    return promoted(I, C, Inputs);
  case DTypeRule::Sum:
    return isIntegral(First) ? DType::Int64 : First;
  case DTypeRule::Square:
    return First == DType::Bool ? DType::Int64 : First;
  case DTypeRule::Bool:
    return DType::Bool;
  case DTypeRule::Long:
    return DType::Int64;
  case DTypeRule::Default:
    return Default;
  case DTypeRule::Fill: {
    DType Type = DType::Bool;
    for (const Operand &Arg : C.Args)
      if (Arg.kind() == Kind::Wrapper && !Arg.At->is(ir::Implicit))
        Type = promote(Type, scalarType(Arg.At->Element, Default));
    return Type;
  }
  case DTypeRule::Data: {
    const DType Element =
        C.Args.empty() ? DType::Unknown : C.Args[0].At->Element;
    return names::isInATen(C.At.Name) || Element < DType::Int32
               ? Element
               : scalarType(Element, Default);
  }
  }
  llvm_unreachable("every rule is handled");
}

/// Whether the result shares its operand's storage.
static Tri aliases(const Call &C, const Operator &Rules, const Geometry &G,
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
  const Value Copy = C.named("copy");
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

static Request conversionRequest(const Model &M, const Call &C) {
  Request Asked = requestOf(C.rest());
  if (const auto *Other = C[1].as<Tensor>()) {
    Asked.Type = certainType(*Other);
    Asked.Place = Other->Place;
  } else if (M.has(C.Name, Trait::ToHost)) {
    Asked.Place = Device::Host;
  } else if (M.has(C.Name, Trait::ToAccelerator)) {
    Asked.Place = Device::Accelerator;
  }
  return Asked;
}

/// A 0-dim tensor on the CPU may join tensors on any device.
static void placeResult(Interpreter &I, const Call &C, const Operator &Rules,
                        ArrayRef<Value> Inputs, const Request &Asked,
                        Tensor &T) {
  T.Place = Asked.Place.value_or(
      Inputs.empty() && C.operand("tensors") ? Device::Unknown : Device::Host);
  T.PlaceFrom = I.site(C.At);
  for (const Value &Input : Asked.Place ? ArrayRef<Value>() : Inputs)
    if (T.Place == Device::Host ||
        (T.Place == Device::Unknown && tensorOf(Input).Place != Device::Host)) {
      T.Place = tensorOf(Input).Place;
      T.PlaceFrom = tensorOf(Input).PlaceFrom;
    }
  if (!Asked.Place && Rules.Shape != ShapeRule::Index &&
      any_of(Inputs, [&](const Value &V) {
        return mayClash(T.Place, tensorOf(V).Place) &&
               tensorOf(V).Sizes != Dims() && !tensorOf(V).MayBeScalar;
      }))
    T.Place = Device::Unknown;
}

/// Settles which memory the result of `C` has, and how that is laid out.
static void layOut(Interpreter &I, const Call &C, const Operator &Rules,
                   ArrayRef<Value> Inputs, Tri Aliases, Tensor &T) {
  if (Inputs.empty())
    return;
  const Tensor &Self = tensorOf(Inputs[0]);
  if (Aliases == Tri::Yes) {
    T.Memory = Self.Memory;
    T.Borrows = Self.Borrows;
    T.Gathered = Self.Gathered;
  } else if (Aliases == Tri::Maybe) {
    T.Memory = Self.Memory;
    if (Rules.Storage == StorageRule::Convert ||
        Rules.Storage == StorageRule::Contiguous)
      T.Memory.push_back(I.tick());
  } else if (I.M.has(C.Name, Trait::Gathers)) {
    T.Gathered = I.site(C.At);
  }
  T.IsGradient = Self.IsGradient && Aliases != Tri::No;
  const bool Reorders =
      Rules.Shape == ShapeRule::Transpose || Rules.Shape == ShapeRule::Permute;
  const bool Keeps =
      Aliases == Tri::Yes
          ? is_contained(
                {ShapeRule::Same, ShapeRule::Squeeze, ShapeRule::Unsqueeze},
                Rules.Shape)
          : I.M.has(C.Name, Trait::Pointwise) && Inputs.size() == 1;
  if (Self.Permuted && Keeps && !C.isGiven("memory_format"))
    T.Contiguous = Tri::No;
  T.Permuted =
      T.Contiguous == Tri::No &&
      (Reorders ? Self.Contiguous == Tri::Yes : Self.Permuted && Keeps);
  T.StridedFrom = Self.Contiguous == Tri::No ? Self.StridedFrom : I.site(C.At);
}

static Tensor resultOf(Interpreter &I, const Call &C, const Operator &Rules,
                       ArrayRef<Value> Inputs, const Geometry &G) {
  const bool Converts = Rules.Type == DTypeRule::Convert;
  const Request Asked =
      Converts ? conversionRequest(I.M, C) : requestOf(C.Args);
  const Tensor Self = Inputs.empty() ? Tensor() : tensorOf(Inputs[0]);
  Tensor T = I.newTensor();
  T.Type = Rules.Returns != DType::Unknown
               ? Rules.Returns
               : Asked.Type.value_or(resultType(I, C, Rules.Type, Inputs));
  T.TypeFrom = I.site(C.At);
  for (const Value &Input : reverse(Inputs))
    if (!Asked.Type && tensorOf(Input).Type == T.Type &&
        tensorOf(Input).TypeFrom)
      T.TypeFrom = tensorOf(Input).TypeFrom;
  placeResult(I, C, Rules, Inputs, Asked, T);
  if (Asked.Place == Device::Host && Converts &&
      (!Self.Sizes || Self.Sizes->size() <= 1))
    I.Kernels.fetch(C, Self);
  T.Sizes = G.Sizes;
  T.SizedBy = G.SizedBy;
  T.Contiguous = G.Contiguous;
  T.MayBeScalar = G.MayBeScalar;
  T.MayBeOneRow =
      Rules.Shape == ShapeRule::Same || Rules.Shape == ShapeRule::Cat
          ? any_of(Inputs,
                   [](const Value &V) { return tensorOf(V).MayBeOneRow; })
          : Rules.Shape == ShapeRule::Unsqueeze && C[1].constant() == 0;
  T.Detached = Inputs.size() == 1 && Self.Detached;
  inferContents(I, C, Rules, Inputs, T);

  const Tri Aliases =
      Inputs.empty() ? Tri::No : aliases(C, Rules, G, Self, T, Asked);
  const bool ReturnsSelf = Converts || Rules.Storage == StorageRule::Contiguous;
  if (ReturnsSelf && Aliases == Tri::Yes &&
      (Self.Attachment != Graph::Leaf || !Asked.Place ||
       (Self.Place == T.Place && T.Place != Device::Unknown))) {
    Tensor Same = Self;
    Same.Place = T.Place;
    if (Asked.Place && (Self.Place != T.Place || T.Place == Device::Unknown)) {
      Same.PlaceFrom = T.PlaceFrom;
      Same.Memory.push_back(I.tick());
    }
    return Same;
  }
  if (Rules.KeepsGraph && Aliases == Tri::Yes && I.Now.GradMode == Tri::No &&
      !isIntegral(T.Type)) {
    // A view holds its base, and with it the base's graph.
    T.Attachment =
        Self.Attachment == Graph::Leaf ? Graph::Unknown : Self.Attachment;
    T.History = Self.History;
    T.Spent = Self.Spent;
    T.SpentBy = Self.SpentBy;
  } else if (Rules.KeepsGraph) {
    I.Histories.derive(T, Inputs, C.At, {});
    if (Aliases == Tri::Maybe)
      Graphs::mayAlias(T, Self);
  } else if (Asked.RequiresGrad != Tri::No) {
    // The views of an inference tensor need no gradient, whatever its flag.
    T.Attachment = Asked.RequiresGrad == Tri::Yes && !I.Now.Inference
                       ? Graph::Leaf
                       : Graph::Unknown;
  } else {
    T.Detached |= Aliases == Tri::Yes;
  }

  if (Aliases == Tri::No) {
    if (Rules.Storage != StorageRule::Fresh &&
        Rules.Layout != LayoutRule::Contiguous && T.Contiguous == Tri::No)
      T.Contiguous = Tri::Maybe;
    if (Rules.Storage != StorageRule::Borrowed)
      I.Storages.allocate(T, C.At);
    if (Inputs.size() == 1 && Rules.Shape == ShapeRule::Same)
      Views::copied(Self);
    layOut(I, C, Rules, Inputs, Aliases, T);
    if (Rules.Storage == StorageRule::Borrowed)
      I.Borrowers.lend(T, C);
    return T;
  }
  T.Views = Self.Views;
  T.OwnsBuffer = Self.OwnsBuffer;
  T.MayBeCopy = Self.MayBeCopy || Aliases == Tri::Maybe;
  if (Aliases == Tri::Maybe) {
    // It may hold all that its operand did, and it may be a harmless copy.
    erase_if(T.Views, [](const ViewRef &Ref) { return Ref.Seen->Share < 1; });
    if (T.Contiguous == Tri::No)
      T.Contiguous = Tri::Maybe;
    layOut(I, C, Rules, Inputs, Aliases, T);
    return T;
  }
  layOut(I, C, Rules, Inputs, Aliases, T);
  if (Rules.KeepsGraph) {
    T.Bases = Self.Bases;
    T.Kin = Self.Kin;
    T.Born = Self.Born;
  }
  I.Storages.narrow(T, G.Covers, C.At);
  return T;
}

Value applyOperator(Interpreter &I, const Call &C, const Operator &Rules) {
  // From a list to a list, each result has only its own operand.
  if (C.At.Type == Kind::List && C.Args.size() == 1 &&
      C.Args[0].kind() == Kind::List) {
    const auto One = [&](const Tensor &, const Value &Operand) {
      return std::optional(
          resultOf(I, C, Rules, Operand, inferGeometry(Rules, C, Operand)));
    };
    return rewriteTensors(C[0], One);
  }
  // Any other list comes from an overload that the row is not about.
  if (C.At.Type == Kind::List && Rules.Storage != StorageRule::View)
    return makeListOf(I.unknown(Kind::Tensor, I.tick()));
  SmallVector<Value, 4> Inputs = C.tensors();
  const Geometry G = inferGeometry(Rules, C, Inputs);
  // A conversion's other tensor only lends its dtype, and indices have no
  // graph.
  if (!Inputs.empty() && Rules.Storage != StorageRule::Fresh &&
      Rules.Storage != StorageRule::Unknown)
    Inputs.truncate(1);
  // An operand without a value comes from a path that the analysis made up.
  if (any_of(C.Args, [](const Operand &O) {
        return O.kind() == Kind::Tensor && O.At->Label == "self" &&
               !O.Val.as<Tensor>();
      }))
    return I.unknown(Kind::Tensor, I.tick());

  Value Result = Value::of(resultOf(I, C, Rules, Inputs, G));
  Result.Varies = Rules.Storage == StorageRule::Fresh ? 0 : C[0].Varies;
  if (C.At.Type == Kind::List)
    return makeListOf(Result);
  if (C.At.Type != Kind::Tuple || !Rules.WithIndices)
    return Result;
  Operator Positions = Rules;
  Positions.Type = DTypeRule::Long;
  return makeList({Result, Value::of(resultOf(I, C, Positions, Inputs, G))},
                  Kind::Tuple);
}

std::optional<Value> callOperator(Interpreter &I, const Call &C) {
  if (!is_contained({Kind::Tensor, Kind::Tuple, Kind::List}, C.At.Type))
    return std::nullopt;
  if (const Loss *Function = I.M.loss(C.Name))
    return applyLoss(I, C, *Function);
  examineOperator(I, C, C.Name);
  if (const Operator *Rules = I.M.op(C.Name))
    return yieldValue(I, C, applyOperator(I, C, *Rules));

  StringRef Base = C.Name;
  if (C.At.Type == Kind::Tensor &&
      (Base.consume_back("_") || Base.consume_back("=") ||
       Base.consume_back("_out"))) {
    const Operator *Rules = I.M.op(Base);
    // An output is resized to fit.
    if (const Value Out = C[0]; C.Name.ends_with("_out") && Out.as<Tensor>()) {
      const Value Written = writeInPlace(I, C);
      replaceData(I, tensorOf(Out), {C.At, C.Name, {}}, Action::SetStorage);
      return C.Args[0].Place.as<Pointer>()
                 ? Written
                 : yieldValue(I, C, I.unknown(Kind::Tensor, I.tick()));
    }
    examineOperator(I, C, Base);
    return Rules && Rules->Storage == StorageRule::View && C[0].as<Tensor>()
               ? reshapeInPlace(I, C, *Rules)
               : writeInPlace(I, C);
  }
  // An operator without a row may be differentiable, and may return a view.
  const SmallVector<Value, 4> Inputs = C.tensors();
  for (const Value &Input : Inputs)
    Views::share(tensorOf(Input));
  Tensor T = I.newTensor();
  T.MayBeScalar = true;
  if (!Inputs.empty())
    T.Memory = tensorOf(Inputs[0]).Memory;
  for (const Value &Other : drop_begin(Inputs, !Inputs.empty()))
    I.Pointers.share(tensorOf(Other));
  I.Histories.derive(T, Inputs, C.At, {Tri::Maybe, 0, /*Doubtful=*/true});
  if (!Inputs.empty())
    Graphs::mayAlias(T, tensorOf(Inputs[0]));
  const Value Result = Value::of(std::move(T));
  return yieldValue(
      I, C, C.At.Type == Kind::List && Inputs.empty() ? Value() : Result);
}

} // namespace torchtidy::analysis
