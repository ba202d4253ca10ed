//===- UncheckedLaunch.cpp - torch-unchecked-launch -----------------------===//

#include "Checks/Launches/Unfetched.h"

using namespace llvm;
using torchtidy::ir::Op;

namespace torchtidy::checks {

static Draft describe(const Machine &X, const Call &C) {
  Draft D(X.site(C.At), nullptr,
          "nothing checks whether " + quoted(C.At.Text, "this kernel") +
              " was launched, so a failure shows up in some later call");
  shareCause(D, enclosingFunction(X), C);
  const names::Included &Check = spellingIn(*X.Function).LaunchCheck;
  D.about(C.At.Text).fix(
      withInclude(insertAfter(C.At.is(ir::Editable) ? X.Statement : nullptr,
                              Check.Text + ";"),
                  *X.Function, Check.Header),
      "check it; a launch with an empty grid will then throw");
  return D;
}

void uncheckedLaunch(Watch &W) {
  Unfetched &Errors = W.keep<Unfetched>(W);
  onLaunch(W, [&](const Call &C) {
    // A function that launches also returns the error.
    if (C.At.Code == Op::Launch || C.At.is(ir::Discarded))
      Errors.add(C, [&] { return describe(W.X, C); });
  });
}

} // namespace torchtidy::checks
