//===- SoftmaxBeforeLoss.cpp - torch-softmax-before-loss ------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void softmaxBeforeLoss(Context &C) {
  for (const auto *F : C.Seen.ActivatedInputs.standing()) {
    Draft D(F->At, F->Value,
            quoted(nameOf(F->Value), "the input") +
                " holds probabilities but '" + F->Name +
                "' works in log space, so the loss is wrong and its gradients "
                "are weak");
    D.about(nameOf(F->Value)).note(F->Cause, "it becomes probabilities here");
    C.report(D.fix({}, false,
                   "pass the logits, or 'log_softmax' of them for a loss that "
                   "takes log-probabilities"));
  }
}

} // namespace torchtidy::checks
