//===- LossShapeMismatch.cpp - torch-loss-shape-mismatch ------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void lossShapeMismatch(Context &C) {
  for (const auto *F : C.Seen.LossShapes.standing()) {
    Draft D(
        F->At, F->Value,
        "'" + F->Loss + "' compares an input of shape " +
            (F->TargetIsColumn ? "[N] with a target of [N, 1]"
                               : "[N, 1] with a target of [N]") +
            (F->Throws
                 ? ", so it throws"
                 : ", so it broadcasts to [N, N] and trains towards the mean"));
    D.about(nameOf(F->Value))
        .note(F->InputFrom, "the input is made here")
        .note(F->TargetFrom, "the target is made here");
    C.report(D.fix(C.appendToArgument(*F, F->TargetIsColumn
                                              ? names::CallSqueezeLast
                                              : names::CallUnsqueezeLast),
                   false, "give the target the input's shape"));
  }
}

} // namespace torchtidy::checks
