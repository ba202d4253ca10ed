//===- Switches.h - Modes that are left switched ----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_TRAINING_SWITCHES_H
#define LIBTORCH_TIDY_LIB_CHECKS_TRAINING_SWITCHES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// Decides whether a switch that is still in force when training goes on is a
/// fault, for grad mode or for evaluation mode.
class Switches {
public:
  Switches(Watch &W, bool OfModules) : W(W) {
    W.OnLibrary.Switched += [this, OfModules](const Switch &S, bool InForce) {
      const Machine &X = this->W.X;
      if (S.isOfGradMode() == OfModules)
        return;
      if (InForce && X.answers())
        UnderFlag[&S] = X.flags();
      else if (!InForce && S.Born < X.CallStart)
        Paired.insert(S.At.At);
      // Whether a conditional call undoes it every time is beyond the analysis.
      else if (!InForce && X.flags())
        this->W.excuse(S.At);
    };
    W.On.Finished += [this] {
      for (auto &[S, D] : AcrossCalls)
        if (!Paired.contains(S->At.At))
          this->W.report(D);
    };
  }

  void leak(const Switch &S, Draft D) {
    if (!UnderFlag.contains(&S) || (UnderFlag[&S] && W.X.flags()))
      return;
    if (S.Born < W.X.CallStart)
      AcrossCalls.emplace_back(&S, std::move(D));
    else
      W.report(D);
  }

private:
  Watch &W;
  llvm::DenseMap<const Switch *, bool> UnderFlag;
  /// The leaks from one call by unseen code into another, and the switches that
  /// some such call undoes.
  std::vector<std::pair<const Switch *, Draft>> AcrossCalls;
  llvm::SmallPtrSet<const ir::Node *, 2> Paired;
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_TRAINING_SWITCHES_H
