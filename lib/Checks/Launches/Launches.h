//===- Launches.h - Launches on tensors' memory -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H
#define LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// Tells of each launch in a call that has taken a pointer into a tensor. The
/// pointers may have gone through arithmetic that is not followed.
inline void onLaunch(Watch &W, std::function<void(const Call &)> Observer) {
  Id &LastExposure = W.keep<Id>();
  W.OnLibrary.Exposed += [&LastExposure](const Call &, const Exposure &E) {
    if (E.IsData)
      LastExposure = E.Born;
  };
  W.On.Launched += [&, Observer = std::move(Observer)](const Call &C) {
    if (LastExposure > W.X.CallStart && W.X.answers())
      Observer(C);
  };
}

/// Makes one finding of a function's launches.
inline void shareCause(Draft &D, const ir::Symbol &Function,
                       const Call &Launch) {
  const ir::Span &Where = Function.Decl->Where;
  D->Cause = (Where.File + ":" + llvm::Twine(Where.Begin)).str();
  D->AsNote = "the same holds for " + quoted(Launch.At.Text, "this kernel");
  D->SuitsAnyInstance = true;
}

/// The function in whose text the running code is, lambdas aside.
inline const ir::Symbol &enclosingFunction(const Machine &X) {
  const ir::Span &Here = X.Function->Decl->Where;
  for (const Activation *A : llvm::reverse(X.Stack))
    if (const ir::Span &Where = A->Function->Decl->Where;
        !A->Function->is(ir::Lambda) && Where.File == Here.File &&
        Where.Begin <= Here.Begin)
      return *A->Function;
  return *X.Function;
}

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H
