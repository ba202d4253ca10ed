//===- GradModeNotRestored.cpp - torch-grad-mode-not-restored -------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void gradModeNotRestored(Context &C) {
  for (const auto *F : C.Seen.GradModeLeaks.standing()) {
    Draft D(
        F->At, nullptr,
        "grad mode is still off when training goes on, so 'backward' throws");
    D.note(F->Effect, "this loss has no graph");
    // A guard would still be in force in the function that trains.
    const ir::Node &Call = *F->At.At, &Statement = *F->At.Statement;
    std::vector<Edit> Fix;
    if (F->Effect.In != F->At.In && Call.is(ir::Discarded) &&
        Statement.is(ir::InBlock) && Statement.is(ir::MayDeclare))
      Fix = replace(Call, Call.Where.Begin, Call.Where.End,
                    C.declareNoGrad(F->At));
    C.report(
        D.fix(Fix, false,
              "use a guard, which restores grad mode at the end of its scope"));
  }
}

} // namespace torchtidy::checks
