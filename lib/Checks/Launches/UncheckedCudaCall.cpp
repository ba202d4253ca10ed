//===- UncheckedCudaCall.cpp - torch-unchecked-cuda-call ------------------===//

#include "Checks/Launches/Unfetched.h"

using namespace llvm;

namespace torchtidy::checks {

static Draft describe(const Machine &X, const Call &C) {
  Draft D(X.site(C.At), nullptr,
          "the status of " + workOf(C.At) +
              " is dropped, so the code goes on after a failure");
  shareCause(D, enclosingFunction(X), C);
  const names::Included &Check = spellingIn(*X.Function).StatusCheck;
  const auto [Open, Close] = Check.Text.split('$');
  const ir::Span &Where = C.At.Where;
  std::vector<Edit> Fix;
  // The macro is a statement, so it cannot stand for a part of one.
  if (C.At.is(ir::Editable) && X.Statement->Number &&
      Where.contains(X.Statement->Where)) {
    Fix = replace(C.At, Where.Begin, Where.Begin, Open);
    addEdits(Fix, replace(C.At, Where.End, Where.End, Close));
  }
  D.about(C.Name).fix(withInclude(Fix, *X.Function, Check.Header),
                      "check it; a failure will then throw");
  return D;
}

void uncheckedCudaCall(Watch &W) {
  const Machine &X = W.X;
  Unfetched &Errors = W.keep<Unfetched>(W);
  W.OnLibrary.Called += [&](const Call &C, std::optional<Action> Does) {
    if (!C.At.is(ir::Discarded) || !X.answers() ||
        !is_contained({Action::SetDevice, Action::Transfer, Action::UseEvent,
                       Action::Synchronise, Action::CallRuntime},
                      Does) ||
        names::runtimeName(C.At.Name).empty())
      return;
    // A destructor has no way to report it.
    if (any_of(X.Stack, [](const Activation *A) {
          return A->Function->is(ir::Destructor);
        }))
      W.excuse(X.site(C.At));
    else
      Errors.add(C, [&] { return describe(X, C); });
  };
  // The kernel runs on whatever the failed call has left undone.
  W.On.Launched += [&Errors](const Call &) { Errors.expire(); };
}

} // namespace torchtidy::checks
