//===- SoftmaxBeforeLoss.cpp - torch-softmax-before-loss ------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {

namespace {
/// It is what a linear or convolution layer gave.
struct Scores : Mark {
  Site At;
  /// The program sums them up itself, as to write out a cross-entropy.
  bool Normalised = false;
};
/// Each of its elements is a function of one score, as `exp` is.
struct Mapped : Mark {
  Scores *From = nullptr;
};
} // namespace

static void findRawScores(Watch &W) {
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &T, Marks &Tags) {
    if (P.AsLayer && T.storage() &&
        (P.AsLayer->Shape == ShapeRule::Features ||
         P.AsLayer->Shape == ShapeRule::Channels)) {
      auto *New = W.mark<Scores>(Mark::OnEveryPath);
      New->At = W.X.site(P.By.At);
      T.storage()->Described = true;
      Tags.add(New);
    } else if (P.Aliases == Tri::Yes && !P.Inputs.empty()) {
      Tags.copy<Scores>(tensorOf(P.Inputs[0]).Tags);
    } else if (P.Rules && P.Rules->Type == DTypeRule::Float &&
               P.Inputs.size() == 1 && W.X.M.has(P.By.Name, Trait::Pointwise)) {
      for (Scores *Given : tensorOf(P.Inputs[0]).Tags.all<Scores>()) {
        auto *New = W.mark<Mapped>();
        New->From = Given;
        Tags.add(New);
      }
    }
  };
  W.OnLibrary.OperatorApplied += [&W](const Call &C, StringRef Name) {
    const Operator &Row = *W.X.M.op(Name);
    if (!C[0].as<Tensor>() || Row.Shape != ShapeRule::Reduce ||
        !C.isGiven(parameters::Dim))
      return;
    const Marks &Tags = tensorOf(C.Args[0].Val).Tags;
    for (Scores *Given : Tags.all<Scores>())
      Given->Normalised |= Row.Type == DTypeRule::Float;
    for (const Mapped *Terms : Tags.all<Mapped>())
      Terms->From->Normalised |= Row.Type == DTypeRule::Sum;
  };
  auto &Found = W.keep<std::vector<std::pair<const Scores *, Draft>>>();
  W.On.Finished += [&] {
    for (auto &[Given, D] : Found)
      if (!Given->Normalised)
        W.report(D);
  };
  W.OnLibrary.LossApplied += [&](const Call &C, const Loss &Function,
                                 const Value &) {
    const Value Given = C[0];
    const auto *Input = Given.as<Tensor>();
    if (Input && Input->Tags.find<Scores>() && W.X.Now.isUnchanged(*Input) &&
        W.X.M.has(Function.Name, Trait::TakesLogs) && W.X.answersForValues())
      Found.emplace_back(
          Input->Tags.find<Scores>(),
          Draft(W.X.site(C.At), Given.From,
                quoted(nameOf(Given.From), "the input") +
                    " holds raw scores but '" + Function.Name +
                    "' takes log-probabilities, so the loss has no lower bound")
              .about(nameOf(Given.From))
              .note(Input->Tags.find<Scores>()->At, "the scores come from here")
              .advise("pass 'log_softmax' of them, or use 'cross_entropy'"));
  };
}

void softmaxBeforeLoss(Watch &W) {
  findRawScores(W);
  W.OnLibrary.LossApplied += [&W](const Call &C, const Loss &Function,
                                  const Value &) {
    const Value Given = C[0];
    const auto *Input = Given.as<Tensor>();
    if (!W.X.answersForValues() || !Input || !Input->Activated ||
        !W.X.Now.isUnchanged(*Input) ||
        !W.X.M.has(Function.Name, Input->Activated == Contents::Sigmoid
                                      ? Trait::RejectsSigmoid
                                      : Trait::RejectsSoftmax))
      return;
    W.report(Draft(W.X.site(C.At), Given.From,
                   quoted(nameOf(Given.From), "the input") +
                       " holds probabilities but '" + Function.Name +
                       "' works in log space, so the loss is wrong and its "
                       "gradients are weak")
                 .about(nameOf(Given.From))
                 .note(Input->ActivatedAt, "it becomes probabilities here")
                 .advise("pass the logits, or 'log_softmax' of them for a loss "
                         "that takes log-probabilities"));
  };
}

} // namespace torchtidy::checks
