//===- Launches.h - Launches on tensors' memory -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H
#define LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H

#include "Checks/Pointers/Uses.h"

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

/// How messages name a launch, or another call of a library.
inline std::string workOf(const ir::Node &At) {
  return quoted(At.Code == ir::Op::Library ? At.Name : At.Text,
                At.Code == ir::Op::Launch ? "this kernel" : "this call");
}

/// Makes one finding of a function's launches.
inline void shareCause(Draft &D, const ir::Symbol &Function,
                       const Call &Launch) {
  D.oneFor(Function, "the same holds for " + workOf(Launch.At));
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

/// What a fix in `Function` can write.
inline const names::CudaSpelling &spellingIn(const ir::Symbol &Function) {
  return Function.Home->Root->is(ir::Stable) ? names::StableCuda
                                             : names::ATenCuda;
}

/// The quantity that `N` is computed from, not too far back, and that
/// `Matches`.
inline const Quantity *
sourceOf(const Number &N, llvm::function_ref<bool(const Quantity &)> Matches,
         unsigned Depth = 6) {
  for (const Term &T : N.terms()) {
    if (Matches(*T.Of))
      return T.Of;
    for (const Quantity *Operand : T.Of->From)
      if (const Quantity *Found =
              Depth ? sourceOf(Number(*Operand), Matches, Depth - 1) : nullptr)
        return Found;
  }
  return nullptr;
}

/// Whether it is a tensor's size, or the count of its elements.
inline bool isMeasure(const Quantity &Q) {
  return Q.Is == Quantity::Size || Q.Is == Quantity::Count;
}

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_LAUNCHES_H
