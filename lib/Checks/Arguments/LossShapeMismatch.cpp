//===- LossShapeMismatch.cpp - torch-loss-shape-mismatch ------------------===//

#include "Checks/Arguments/Indices.h"

using namespace llvm;

namespace torchtidy::checks {

/// Whether `Column` is `[..., N, 1]` and `Row` is `[..., N]`.
static bool isColumnAgainstRow(const Tensor &Column, const Tensor &Row) {
  if (!Row.Sizes || Row.isScalar() || Row.Sizes->back().atMost() == 1)
    return false;
  if (!Column.Sizes)
    return Column.Width.is(1) && Row.Sizes->size() == 1;
  const Dims &Sizes = *Column.Sizes;
  return Sizes.size() == Row.Sizes->size() + 1 && Sizes.back().atMost() == 1 &&
         Sizes[Sizes.size() - 2].atMost() != 1;
}

void lossShapeMismatch(Watch &W) {
  W.OnLibrary.LossApplied += [&W](const Call &C, const Loss &Function,
                                  const Value &) {
    const bool Broadcasts = W.X.M.has(Function.Name, Trait::Broadcasts);
    if (!W.X.answersForValues() || !C[0].as<Tensor>() || !C[1].as<Tensor>() ||
        !(Broadcasts || W.X.M.has(Function.Name, Trait::OneShape)))
      return;
    const Tensor &Input = tensorOf(C.Args[0].Val),
                 &Target = tensorOf(C.Args[1].Val);
    const bool TargetIsColumn = isColumnAgainstRow(Target, Input);
    if (!TargetIsColumn && !isColumnAgainstRow(Input, Target))
      return;
    const Site At = W.X.site(C.At);
    Draft D(
        At, C[1].From,
        "'" + Function.Name + "' compares an input of shape " +
            (TargetIsColumn ? "[N] with a target of [N, 1]"
                            : "[N, 1] with a target of [N]") +
            (Broadcasts
                 ? ", so it broadcasts to [N, N] and trains towards the mean"
                 : ", so it throws"));
    D.about(nameOf(C[1].From))
        .note(originOf(Input), "the input is made here")
        .note(originOf(Target), "the target is made here");
    W.report(D.fix(appendToArgument(At, C[1].From,
                                    TargetIsColumn ? names::CallSqueezeLast
                                                   : names::CallUnsqueezeLast),
                   "give the target the input's shape"));
  };
}

} // namespace torchtidy::checks
