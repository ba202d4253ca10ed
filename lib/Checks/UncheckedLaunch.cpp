//===- UncheckedLaunch.cpp - torch-unchecked-launch -----------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void uncheckedLaunch(Context &C) {
  for (const auto *F : C.Seen.UncheckedLaunches.standing()) {
    Draft D(F->At, nullptr,
            "nothing checks whether " + quoted(F->Name, "this kernel") +
                " was launched, so a failure shows up in some later call");
    const std::vector<Edit> Fix =
        insertAfter(F->Launch->is(ir::Editable) ? F->At.Statement : nullptr,
                    names::LaunchCheck.Text + ";");
    C.report(D.about(F->Name).fix(
        withInclude(Fix, *F->At.In, names::LaunchCheck.Header), false,
        "check it; a launch with an empty grid will then throw"));
  }
}

} // namespace torchtidy::checks
