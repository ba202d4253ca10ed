//===- MissingNoGrad.cpp - torch-missing-no-grad --------------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void missingNoGrad(Context &C) {
  const auto &Passes = C.Seen.IdleForwards;
  std::pair<StringRef, unsigned> Reported;
  std::map<const ir::Symbol *, unsigned> LastTraining;
  for (const auto *F : Passes.standing()) {
    // The place to act is the innermost call that no other caller trains
    // through.
    const std::pair Line(F->At.span().File, F->At.span().Line);
    if ((F->Inner && !Passes.isExcused(F->Inner)) ||
        std::exchange(Reported, Line) == Line)
      continue;
    Draft D(F->At, nullptr,
            "this forward pass records an autograd graph that is never "
            "differentiated, which costs memory and time");
    D.note(F->Inner, "the graph is recorded here").origin(F->Inner);
    if (F->IsScript)
      D.note(F->Inner ? F->Inner : F->At,
             "the script is taken to have trainable parameters, as it does "
             "unless they were frozen before export");
    // A guard lasts to the end of its scope, so all that follows must do
    // without a graph.
    const auto [Last, New] = LastTraining.try_emplace(F->At.In);
    if (New)
      ir::walk(*F->At.In->Decl, [&, &Last = Last](const ir::Node &N) {
        if (N.Where.Begin > Last->second &&
            Passes.isExcused({&N, &N, F->At.In}))
          Last->second = N.Where.Begin;
      });
    const bool Trains = F->TrainsLater || Last->second > F->At.span().Begin;
    const std::string Guard = C.declareNoGrad(F->At) + ";";
    C.report(D.fix(
        C.ifShared(*F, insertBefore(Trains ? nullptr : F->At.Statement, Guard)),
        false,
        Trains ? "run it in a block of its own under a 'NoGradGuard', since "
                 "what follows may train"
               : "run it under a 'NoGradGuard', which also covers the rest of "
                 "its scope"));
  }
}

} // namespace torchtidy::checks
