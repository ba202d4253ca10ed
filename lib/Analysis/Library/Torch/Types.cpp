//===- Types.cpp - The dtype of an operator's result ----------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// A C++ number counts only by its category.
static DType scalarType(DType Element, DType Default) {
  return isFloating(Element)     ? Default
         : Element > DType::Bool ? DType::Int64
                                 : Element;
}

static DType promoted(const Call &C, ArrayRef<Value> Inputs, DType Default) {
  // `IsScalar` decides for the operands whose rank could be zero.
  const auto Under = [&](function_ref<bool(const Value &)> IsScalar) {
    std::optional<DType> Ranked, Unranked;
    for (const Value &Input : Inputs) {
      const Tensor &T = tensorOf(Input);
      auto &Group = T.isScalar() || (T.MayBeScalar && IsScalar(Input))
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
      Type = promoteWeak(Type, scalarType(Arg.At->Element, Default));
  return Type;
}

static DType byRule(const Call &C, DTypeRule Rule, ArrayRef<Value> Inputs,
                    DType Default) {
  const DType First =
      Inputs.empty() ? DType::Unknown : tensorOf(Inputs[0]).Type;
  switch (Rule) {
  case DTypeRule::Unknown:
    return DType::Unknown;
  case DTypeRule::Same:
  case DTypeRule::Convert:
    return First;
  case DTypeRule::Divide:
    if (!C.named(parameters::RoundingMode).isEmpty())
      return promoted(C, Inputs, Default);
    [[fallthrough]];
  case DTypeRule::Float: {
    const DType Type = promoted(C, Inputs, Default);
    return isIntegral(Type) ? Default : Type;
  }
  case DTypeRule::Promote:
    return promoted(C, Inputs, Default);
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
    // The stable ABI takes every value as a double.
    if (const Operand *Fill = C.operand(parameters::FillValue);
        Fill && Fill->kind() == Kind::Real)
      return Default;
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

Element resultType(const Machine &I, const Call &C, const Operator &Rules,
                   ArrayRef<Value> Inputs, std::optional<DType> Asked) {
  Element Result{Rules.Returns != DType::Unknown ? Rules.Returns
                 : Asked ? *Asked
                         : byRule(C, Rules.Type, Inputs, I.Now.DefaultType),
                 I.site(C.At)};
  for (const Value &Input : Asked ? ArrayRef<Value>() : Inputs)
    if (const Element &Given = tensorOf(Input);
        Given.Type == Result.Type && Given.TypeFrom)
      return Given;
  return Result;
}

} // namespace torchtidy::analysis
