//===- EvalNotRestored.cpp - torch-eval-not-restored ----------------------===//

#include "Checks/Training/Switches.h"

using namespace llvm;

namespace torchtidy::checks {

/// Whether the step of `By` trains on `P`, which ran in evaluation mode because
/// of an evaluation before it.
static bool trainsAfterEvaluating(const Machine &X, const ForwardPass &P,
                                  const Optimizer &By) {
  const Switch *S = P.InEval;
  if (!S || !P.ModeMatters || !X.isTrainedOn(P))
    return false;
  // Beside another module it may be a frozen backbone or a teacher.
  const bool Updated =
      !By.Owners.empty()
          ? intersects(By.Owners, S->Modules)
          : none_of(drop_begin(X.passes(), X.firstUnstepped()),
                    [&](const ForwardPass &Other) {
                      return Other.InEval != S && X.isTrainedOn(Other);
                    });
  // Training in evaluation mode from the start is a choice.
  return Updated && any_of(X.passes(), [&](const ForwardPass &Other) {
           return Other.InEval == S && Other.Born < P.Born &&
                  (Other.At.At != P.At.At || Other.First == Other.Last) &&
                  !X.isTrainedOn(Other);
         });
}

void evalNotRestored(Watch &W) {
  const Machine &X = W.X;
  auto &InEval = W.keep<Switches>(W, /*OfModules=*/true);
  // How many passes had run at each optimizer's last step.
  auto &Seen = W.keep<DenseMap<const Optimizer *, size_t>>();
  W.OnLibrary.Stepped += [&](const Call &, const Optimizer &By) {
    const size_t Own = std::exchange(Seen[&By], X.passes().size());
    const size_t First = By.Owners.empty() || !Own
                             ? X.firstUnstepped()
                             : std::min(Own, X.firstUnstepped());
    for (const ForwardPass &P : drop_begin(X.passes(), First)) {
      if (!trainsAfterEvaluating(X, P, By))
        continue;
      const Site &At = P.InEval->At;
      Draft D(At, nullptr,
              quoted(At.At->Text, "the module") +
                  " stays in evaluation mode when training goes on, so dropout "
                  "is off and batch statistics are frozen");
      D.about(At.At->Text)
          .note(P.At, "this forward pass is trained on")
          .advise("call 'train()' before training resumes");
      InEval.leak(*P.InEval, std::move(D));
    }
  };
}

} // namespace torchtidy::checks
