//===- Losses.cpp - Calls of loss functions and modules -------------------===//

#include "Arguments.h"
#include "Library.h"

using namespace llvm;

namespace torchtidy::analysis {

static void recordLoss(Interpreter &I, const Call &C, const Loss &Function,
                       ArrayRef<Value> Operands, const Value &Weights) {
  LossCall Seen{I.site(C.At), &Function};
  const auto Add = [&](StringRef Role, const Value &V) {
    const auto *T = V.as<Tensor>();
    Seen.Arguments.push_back(
        {Role, T ? T->Type : DType::Unknown, T ? T->TypeFrom : Site(), V.From});
  };
  for (const auto [Role, V] : zip(Function.Operands, Operands))
    Add(Role, V);
  for (const StringRef Role : {"weight", "pos_weight"})
    Add(Role, Weights.isUnknown() ? C.named(Role)
                                  : I.Join.part(Weights, Key::field(Role)));
  const auto *Input = Operands[0].as<Tensor>(),
             *Target = Operands.back().as<Tensor>();
  Seen.FloatTarget = Target && isFloating(Target->Type) &&
                     !(Input && Input->Sizes && Target->Sizes &&
                       Input->Sizes->size() != Target->Sizes->size());
  std::vector<LossCall> &Calls = I.Seen.LossCalls[keyOf(Seen.Call)];
  if (none_of(Calls, [&](const LossCall &Old) {
        return Old.Call.In == Seen.Call.In &&
               equal(
                   map_range(Old.Arguments, std::mem_fn(&LossArgument::Type)),
                   map_range(Seen.Arguments, std::mem_fn(&LossArgument::Type)));
      }))
    Calls.push_back(std::move(Seen));
}

/// Whether a loss reduces to a scalar, as it does unless told otherwise.
static bool reduces(const Call &C, const Value &Module) {
  bool Reduces = true;
  const auto Inspect = [&](const Value &Options) {
    const auto *R = Options.as<Record>();
    Reduces &=
        R && none_of(R->Slots, [](const auto &S) {
          return (S.second.template as<Text>() &&
                  S.second.template as<Text>()->Chars == "kNone") ||
                 (S.first.Name == "reduction" && !S.second.template as<Text>());
        });
  };
  if (C.At.On == Kind::Module || C.At.On == Kind::Script)
    Inspect(Module.as<Record>() ? Module.as<Record>()->field("options")
                                : Value());
  else if (const Operand *Options = C.operand("options"))
    Inspect(Options->Val);
  else
    Reduces = C.integer("reduction").value_or(0) != 0;
  return Reduces;
}

Value applyLoss(Interpreter &I, const Call &C, const Loss &Function,
                const Value &Weights) {
  SmallVector<Value, 3> Operands;
  for (size_t N = 0; N < Function.Operands.size(); ++N)
    Operands.push_back(C[N]);
  if (I.Reports != Reporting::Nothing)
    recordLoss(I, C, Function, Operands, Weights);
  examineLoss(I, C, Function, Weights);

  const SmallVector<Value, 4> Inputs = C.tensors();
  Tensor T = I.newTensor();
  if (const auto *Input = C[0].as<Tensor>()) {
    T.Type = Input->Type;
    T.TypeFrom = Input->TypeFrom;
    T.Place = Input->Place;
    T.PlaceFrom = Input->PlaceFrom;
  }
  if (any_of(Inputs, [&](const Value &V) {
        return !isIntegral(tensorOf(V).Type) && tensorOf(V).Type != T.Type;
      }))
    T.Type = DType::Unknown;
  if (reduces(C, Weights))
    T.Sizes = Dims();
  T.MayBeScalar = !T.Sizes;
  T.OwnsBuffer = Function.OwnsBuffer && T.Sizes;
  I.Histories.derive(T, Inputs, C.At, {});
  I.Storages.allocate(T, C.At);
  return Value::of(std::move(T));
}

} // namespace torchtidy::analysis
