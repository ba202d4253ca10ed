//===- Indices.cpp - The indices that a call is given ---------------------===//

#include "Checks/Arguments/Indices.h"

using namespace llvm;

namespace torchtidy::checks {

using Tell = std::function<void(const IndexArgument &)>;

bool IndexArgument::hasRightType(const Machine &X) const {
  const Tensor &T = tensor();
  // An empty index is accepted in any dtype, and a 0-dim one as a number.
  return Rule.takes(T.Type, X.Function->Home->TorchVersion) ||
         elementCount(T.Sizes) == 0 ||
         (Rule.Bound == IndexRule::Wrapped && isIntegral(T.Type) &&
          (!T.Sizes || T.isScalar()));
}

static void ofOperator(const Machine &X, const Call &C, StringRef Name,
                       const IndexRule &Rule, const Tell &Observer) {
  // The functional forms call their first argument `input` or `tensor`.
  const Operand *Arg = C.operand(Rule.Argument);
  const Value Indices = Arg ? Arg->Val : C[0];
  const Value Table =
      Rule.Bound == IndexRule::Rows ? C.named(parameters::Weight) : C[0];
  const auto *T = Table.as<Tensor>();
  const auto Along = [&](const Value &Given, std::optional<int64_t> Dim) {
    Observer({C, Name, Rule, Given, T ? X.sizeOf(*T, Dim) : Size(),
              T ? originOf(*T) : Site()});
  };
  if (Rule.Bound == IndexRule::Wrapped) {
    // A mask, an ellipsis or a new axis shifts the dimensions after it.
    std::optional<int64_t> Dim = 0;
    for (const Value &Item :
         elementsOf(Indices).value_or(SmallVector<Value, 4>())) {
      Along(Item, Dim);
      const bool TakesOne =
          Item.as<Number>() || Item.as<Record>() ||
          (Item.as<Tensor>() && tensorOf(Item).Type >= DType::Int32);
      Dim = Dim && TakesOne ? std::optional(*Dim + 1) : std::nullopt;
    }
  } else if (Rule.Bound == IndexRule::Classes) {
    Observer({C, Name, Rule, Indices,
              C[1].constant() > 0 ? Size(*C[1].constant()) : Size()});
  } else if (Rule.Bound == IndexRule::Rows) {
    Along(Indices, 0);
  } else if (Arg) {
    Along(Indices, Rule.Bound == IndexRule::Dim ? C.integer(parameters::Dim)
                                                : std::nullopt);
  }
}

static void ofLoss(const Machine &X, const Call &C, const Loss &Function,
                   const Value &Module, const Tell &Observer) {
  const Tensor &Input = tensorOf(C.Args[0].Val),
               &Target = tensorOf(C.Args[1].Val);
  // Probabilities have the shape of the input, which has a batch and classes.
  const bool TakesProbabilities =
      Function.outcome(parameters::Target, {}, /*FloatTarget=*/true)
          .has_value();
  if (TakesProbabilities && isFloating(Target.Type) &&
      !(Target.Sizes &&
        Target.Sizes->size() < (Input.Sizes ? Input.Sizes->size() : 2)))
    return;
  Value Ignored = C.named(parameters::IgnoreIndex);
  if (Module.as<Record>()) {
    const Value Options = Module.as<Record>()->field(parameters::Options);
    const Value *Given =
        Options.as<Record>()
            ? Options.as<Record>()->find(Key::field(parameters::IgnoreIndex))
            : &Options;
    Ignored = Given ? *Given : Value::empty();
  } else if (const Operand *Options = C.operand(parameters::Options);
             Options && !Options->Val.as<Record>()) {
    Ignored = {};
  }
  const Size Classes = Input.Sizes ? X.sizeOf(Input, Input.Sizes->size() > 1)
                       : Target.Sizes && Target.Sizes->size() == 1
                           ? Input.fromEnd(1)
                           : Size();
  const std::optional<int64_t> Exempt =
      Ignored.isEmpty() ? -100 : Ignored.constant();
  Observer({C, Function.Name, *X.M.indexRule(Function.Name), C[1],
            Exempt ? Classes : Size(), originOf(Input), Exempt});
}

void onIndices(Watch &W, Tell Observer) {
  const Machine &X = W.X;
  const Tell &Filtered = W.keep<Tell>(
      [&X, Observer = std::move(Observer)](const IndexArgument &A) {
        if (X.answersForValues() && A.Indices.as<Tensor>() &&
            A.tensor().Type != DType::Unknown)
          Observer(A);
      });
  W.OnLibrary.OperatorApplied += [&](const Call &C, StringRef Name) {
    if (const IndexRule *Rule = X.M.indexRule(Name))
      ofOperator(X, C, Name, *Rule, Filtered);
  };
  W.OnLibrary.LayerApplied +=
      [&](const Call &C, StringRef Name, const Value &Module) {
        const IndexRule *Rule = X.M.indexRule(Name);
        if (!Rule)
          return;
        const std::optional<int64_t> Rows =
            X.Join.part(sizingOptions(X, Module), Key::index(0)).constant();
        Filtered({C, Name, *Rule, C[0], Rows ? Size(*Rows) : Size(),
                  parameterType(X, Module).From});
      };
  W.OnLibrary.LossApplied += [&](const Call &C, const Loss &Function,
                                 const Value &Module) {
    if (X.M.indexRule(Function.Name) && C[0].as<Tensor>() && C[1].as<Tensor>())
      ofLoss(X, C, Function, Module, Filtered);
  };
}

} // namespace torchtidy::checks
