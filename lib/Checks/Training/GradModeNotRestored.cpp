//===- GradModeNotRestored.cpp - torch-grad-mode-not-restored -------------===//

#include "Checks/Training/Switches.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {

static Draft describe(const Site &At, const Site &Backward) {
  Draft D(At, nullptr,
          "grad mode is still off when training goes on, so 'backward' throws");
  D.note(Backward, "this loss has no graph");
  D->SuitsAnyInstance = true;
  D->Declares = freshName("no_grad", At);
  // A guard would still be in force in the function that trains.
  const Node &Call = *At.At, &Statement = *At.Statement;
  std::vector<Edit> Fix;
  if (Backward.In != At.In && Call.is(ir::Discarded) && Call.size() &&
      Call[0].Code == ir::Op::Int && Statement.is(ir::InBlock) &&
      Statement.is(ir::MayDeclare))
    Fix = replace(Call, Call.Where.Begin, Call.Where.End,
                  "const " + qualified(names::NoGradGuard, At) + " " +
                      D->Declares);
  D.fix(Fix, "use a guard, which restores grad mode at the end of its scope");
  return D;
}

void gradModeNotRestored(Watch &W) {
  const Machine &X = W.X;
  auto &Off = W.keep<Switches>(W, /*OfModules=*/false);
  W.OnLibrary.Differentiating += [&](const Call &C, Action,
                                     const BackwardPass *) {
    const Value First = X.Join.part(C[0], Key::index(0));
    const auto *Loss = First.as<Tensor>();
    if (!Loss || Loss->Attachment >= Graph::Leaf || X.Now.GradMode == Tri::Yes)
      return;
    for (const Switch *S : X.Now.Switches)
      if (S->isOfGradMode() && S->Born < Loss->Born)
        Off.leak(*S, describe(S->At, X.site(C.At)));
  };
}

} // namespace torchtidy::checks
