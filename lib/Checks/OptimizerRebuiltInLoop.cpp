//===- OptimizerRebuiltInLoop.cpp - torch-optimizer-rebuilt-in-loop -------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void optimizerRebuiltInLoop(Context &C) {
  for (const auto *F : C.Seen.RebuiltOptimizers.standing()) {
    Draft D(F->At, nullptr,
            "this '" + F->Name +
                "' is built anew in each iteration, and forgets what earlier "
                "steps taught it");
    D.note(F->Cause, "this loop trains the same parameters each time");
    C.report(D.fix({}, false,
                   "build it before the loop, and change its options through "
                   "'param_groups()'"));
  }
}

} // namespace torchtidy::checks
