//===- Arguments.cpp - Whether a call accepts what it is given ------------===//

#include "Arguments.h"
#include "Library.h"
#include "Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Half precision is left out, since autocast may be on.
static bool clash(DType A, DType B) {
  const auto IsHalf = [](DType T) {
    return T == DType::Float16 || T == DType::BFloat16;
  };
  return A != B && A != DType::Unknown && B != DType::Unknown && !IsHalf(A) &&
         !IsHalf(B);
}

static void compareTypes(Interpreter &I, const Call &C, StringRef Name,
                         ArrayRef<Value> Inputs) {
  for (const Value &Second : drop_begin(Inputs)) {
    const Value *Odd = &Second, *Usual = &Inputs[0];
    if (Odd->as<Tensor>()->Type == DType::Float32 ||
        Odd->as<Tensor>()->Attachment == Graph::Leaf)
      std::swap(Odd, Usual);
    const Tensor &Given = *Odd->as<Tensor>(), &Wanted = *Usual->as<Tensor>();
    if (clash(Given.Type, Wanted.Type))
      I.Seen.InputTypes.add({{I.site(C.At), Odd->From},
                             Name,
                             Given.Type,
                             Wanted.Type,
                             Given.TypeFrom,
                             Wanted.TypeFrom});
  }
}

/// `Scalars` says that the operation takes a 0-dim tensor from the CPU.
static void compareDevices(Interpreter &I, const Call &C, StringRef Name,
                           ArrayRef<Value> Inputs, bool Scalars) {
  const auto *Far = find_if(Inputs, [&](const Value &V) {
    return I.mayBeAccelerator(V.as<Tensor>()->Place);
  });
  const auto *Near = find_if(Inputs, [&](const Value &V) {
    const Tensor &T = *V.as<Tensor>();
    return T.Place == Device::Host &&
           (!Scalars ||
            (T.Sizes ? !T.Sizes->empty() : !T.MayBeScalar && !T.Views.empty()));
  });
  if (Far != Inputs.end() && Near != Inputs.end())
    I.Seen.MixedDevices.add({{{I.site(C.At), Near->From},
                              Far->as<Tensor>()->PlaceFrom,
                              Near->as<Tensor>()->PlaceFrom,
                              Name},
                             Far->as<Tensor>()->Place == Device::Either});
}

static int64_t extentOf(const Value &V, std::optional<int64_t> Dim) {
  return V.as<Tensor>() ? extentOf(*V.as<Tensor>(), Dim) : UnknownSize;
}

static void examineIndexArgument(Interpreter &I, const Call &C, StringRef Name,
                                 const IndexRule &Rule) {
  // The functional forms call their first argument `input` or `tensor`.
  const Operand *Arg = C.operand(Rule.Argument);
  const Value Indices = Arg ? Arg->Val : C[0];
  const Value Table = Rule.Bound == IndexRule::Rows ? C.named("weight") : C[0];
  const Site From = Table.as<Tensor>() ? originOf(*Table.as<Tensor>()) : Site();
  if (Rule.Bound == IndexRule::Wrapped) {
    // A mask, an ellipsis or a new axis shifts the dimensions after it.
    std::optional<int64_t> Dim = 0;
    for (const Value &Item :
         elementsOf(Indices).value_or(SmallVector<Value, 4>())) {
      examineIndices(I, C, Name, Item, extentOf(Table, Dim), From);
      const auto *T = Item.as<Tensor>();
      const bool TakesOne = Item.as<Number>() || Item.as<Record>() ||
                            (T && T->Type >= DType::Int32);
      Dim = Dim && TakesOne ? std::optional(*Dim + 1) : std::nullopt;
    }
  } else if (Rule.Bound == IndexRule::Classes) {
    examineIndices(I, C, Name, Indices, C[1].constant().value_or(UnknownSize),
                   {});
  } else if (Arg || Rule.Bound == IndexRule::Rows) {
    examineIndices(I, C, Name, Indices,
                   Rule.Bound == IndexRule::None
                       ? UnknownSize
                       : extentOf(Table, Rule.Bound == IndexRule::Rows
                                             ? 0
                                             : C.integer("dim")),
                   From);
  }
}

void examineOperator(Interpreter &I, const Call &C, StringRef Name) {
  const Operator *Rules = I.M.op(Name);
  if (!Rules || !I.examinesValues())
    return;
  const SmallVector<Value, 4> Inputs = C.tensors();
  examinePositions(I, C, Name);
  if (const IndexRule *Rule = I.M.indexRule(Name))
    examineIndexArgument(I, C, Name, *Rule);
  if (Inputs.size() < 2)
    return;
  const bool OneType = I.M.has(Name, Trait::OneDType);
  if (OneType)
    compareTypes(I, C, Name, Inputs);
  if (OneType || is_contained({ShapeRule::Broadcast, ShapeRule::Cat,
                               ShapeRule::Stack, ShapeRule::Gather},
                              Rules->Shape))
    compareDevices(I, C, Name, Inputs,
                   !OneType && Rules->Shape == ShapeRule::Broadcast);
}

void examineLayer(Interpreter &I, const Call &C, StringRef Name,
                  const Value &Module) {
  const auto *Input = C.Args.empty() ? nullptr : C.Args[0].Val.as<Tensor>();
  const Layer &Rules = *I.M.layer(Name);
  if (!Input || !Rules.HasParameters || !I.examinesValues())
    return;
  const Value Weight = parameterOf(I, Module);
  const Tensor &Own = *Weight.as<Tensor>();
  if (I.M.indexRule(Name))
    examineIndices(
        I, C, Name, C[0],
        I.read(step(step(Module, Key::field("options")), Key::index(0)))
            .constant()
            .value_or(UnknownSize),
        Own.TypeFrom);
  else if (!Rules.TakesIndices && clash(Input->Type, Own.Type))
    I.Seen.InputTypes.add({{I.site(C.At), C[0].From},
                           Name,
                           Input->Type,
                           Own.Type,
                           Input->TypeFrom,
                           Own.TypeFrom});
  compareDevices(I, C, Name, {C[0], Weight}, /*Scalars=*/false);
}

/// Whether `Column` is `[..., N, 1]` and `Row` is `[..., N]`.
static bool isColumnAgainstRow(const Tensor &Column, const Tensor &Row) {
  if (!Row.Sizes || Row.Sizes->empty() || Row.Sizes->back() == 1)
    return false;
  if (!Column.Sizes)
    return Column.Width == 1 && Row.Sizes->size() == 1;
  const Dims &Sizes = *Column.Sizes;
  return Sizes.size() == Row.Sizes->size() + 1 && Sizes.back() == 1 &&
         Sizes[Sizes.size() - 2] != 1;
}

static void examineLabels(Interpreter &I, const Call &C, const Loss &Function,
                          const Value &Module) {
  const Tensor &Input = *C.Args[0].Val.as<Tensor>(),
               &Target = *C.Args[1].Val.as<Tensor>();
  // Probabilities have the shape of the input, which has a batch and classes.
  const bool TakesProbabilities =
      Function.outcome("target", {}, /*FloatTarget=*/true).has_value();
  if (TakesProbabilities && isFloating(Target.Type) &&
      !(Target.Sizes &&
        Target.Sizes->size() < (Input.Sizes ? Input.Sizes->size() : 2)))
    return;
  Value Ignored = C.named("ignore_index");
  if (Module.as<Record>()) {
    const Value Options = Module.as<Record>()->field("options");
    const Value *Given =
        Options.as<Record>()
            ? Options.as<Record>()->find(Key::field("ignore_index"))
            : &Options;
    Ignored = Given ? *Given : Value::empty();
  } else if (const Operand *Options = C.operand("options");
             Options && !Options->Val.as<Record>()) {
    Ignored = {};
  }
  int64_t Classes =
      Input.Sizes ? extentOf(C[0], Input.Sizes->size() > 1) : UnknownSize;
  if (!Input.Sizes && Target.Sizes && Target.Sizes->size() == 1)
    Classes = Input.Width;
  const std::optional<int64_t> Exempt =
      Ignored.isEmpty() ? -100 : Ignored.constant();
  examineIndices(I, C, Function.Name, C[1], Exempt ? Classes : UnknownSize,
                 originOf(Input), Exempt);
}

void examineLoss(Interpreter &I, const Call &C, const Loss &Function,
                 const Value &Module) {
  if (C.Args.size() < 2 || !C[0].as<Tensor>() || !C[1].as<Tensor>() ||
      !I.examinesValues())
    return;
  const StringRef Name = Function.Name;
  const Tensor &Input = *C.Args[0].Val.as<Tensor>(),
               &Target = *C.Args[1].Val.as<Tensor>();
  if (I.M.indexRule(Name))
    examineLabels(I, C, Function, Module);
  if (Input.Activated && isUnchanged(Input) &&
      I.M.has(Name,
              Input.BySigmoid ? Trait::RejectsSigmoid : Trait::RejectsSoftmax))
    I.Seen.ActivatedInputs.add(
        {{I.site(C.At), C[0].From}, Input.Activated, {}, Name});
  const bool Throws = I.M.has(Name, Trait::OneShape);
  const bool Broadcasts = I.M.has(Name, Trait::Broadcasts);
  if ((Throws || Broadcasts) &&
      (isColumnAgainstRow(Input, Target) || isColumnAgainstRow(Target, Input)))
    I.Seen.LossShapes.add({{I.site(C.At), C[1].From},
                           Name,
                           isColumnAgainstRow(Target, Input),
                           !Broadcasts,
                           originOf(Input),
                           originOf(Target)});
  if (Function.Operands.size() == 2 &&
      (Broadcasts || Throws || I.M.indexRule(Name)))
    compareDevices(I, C, Name, {C[0], C[1]}, Broadcasts);
}

} // namespace torchtidy::analysis
