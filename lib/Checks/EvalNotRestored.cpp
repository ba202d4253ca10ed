//===- EvalNotRestored.cpp - torch-eval-not-restored ----------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void evalNotRestored(Context &C) {
  for (const auto *F : C.Seen.EvalModeLeaks.standing()) {
    Draft D(F->At, nullptr,
            quoted(F->At.At->Text, "the module") +
                " stays in evaluation mode when training goes on, so dropout "
                "is off and batch statistics are frozen");
    D.about(F->At.At->Text).note(F->Effect, "this forward pass is trained on");
    C.report(D.fix({}, false, "call 'train()' before training resumes"));
  }
}

} // namespace torchtidy::checks
