//===- SoftmaxBeforeLoss.cpp - torch-softmax-before-loss ------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {

void softmaxBeforeLoss(Watch &W) {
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
