//===- MissingZeroGrad.cpp - torch-missing-zero-grad ----------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void missingZeroGrad(Context &C) {
  for (const auto *F : C.Seen.StaleSteps.standing()) {
    const ir::Node &Step = *F->Step.At;
    Draft D(F->At, nullptr,
            "this adds to the gradients of the last step, which are never "
            "cleared, so " +
                quoted(Step.Text, "the optimizer") + " steps with their sum");
    D.about(Step.Text).note(F->Step, "it steps here");
    // A closure runs several times within one step.
    const bool IsPlain =
        !Step[0].Text.empty() && (Step.size() < 2 || Step[1].is(ir::Implicit));
    C.report(D.fix(IsPlain ? insertAfter(F->Step.Statement,
                                         Step[0].Text + names::ZeroGrad + "();")
                           : std::vector<Edit>(),
                   false, "clear the gradients once for each step"));
  }
}

} // namespace torchtidy::checks
