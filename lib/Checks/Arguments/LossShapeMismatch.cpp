//===- LossShapeMismatch.cpp - torch-loss-shape-mismatch ------------------===//

#include "Checks/Arguments/Indices.h"

using namespace llvm;

namespace torchtidy::checks {

/// Whether `Column` is `[..., N, 1]` and `Row` is `[..., N]`.
static bool isColumnAgainstRow(const Tensor &Column, const Tensor &Row) {
  if (!Row.Sizes || Row.isScalar() || Row.Sizes->back().atMost() == 1)
    return false;
  if (!Column.Sizes)
    return Column.fromEnd(1).is(1) && Row.Sizes->size() == 1;
  const Dims &Sizes = *Column.Sizes;
  return Sizes.size() == Row.Sizes->size() + 1 && Sizes.back().atMost() == 1 &&
         Sizes[Sizes.size() - 2].atMost() != 1;
}

namespace {
/// Its last size of 1 is left over from a layer or a `gather`. One that the
/// program adds is there to be broadcast.
struct Leftover : Mark {};
} // namespace

/// Whether `Row` has a value for each row of `Column`, and is not a vector that
/// each of those scales.
static bool hasSameRows(const Machine &X, const Tensor &Column,
                        const Tensor &Row, bool IsDifference) {
  // A tensor and its own view are combined to get all pairs.
  if (mayShareBase(Column, Row))
    return false;
  if (!Column.Tags.find<Leftover>() || !Row.Sizes || Row.Sizes->size() != 1 ||
      !isColumnAgainstRow(Column, Row) || Row.Attachment == Graph::Leaf)
    return false;
  const Size Rows = X.geometryOf(Column).fromEnd(2), Length = X.sizeOf(Row, 0);
  if (Rows.number() && Rows.number() == Length.number())
    return Rows.exceedsOne() || Length.exceedsOne() || IsDifference;
  return IsDifference && Length.exceedsOne() && !Rows.constant() &&
         (!Length.constant() || !Column.Sizes);
}

static void findInArithmetic(Watch &W) {
  W.OnLibrary.Produced += [Tag = W.mark<Leftover>(Mark::OnEveryPath)](
                              const Product &P, const Tensor &T, Marks &Tags) {
    if (!T.fromEnd(1).is(1) || !(P.Rules || P.AsLayer))
      return;
    const ShapeRule Rule = P.Rules ? P.Rules->Shape : P.AsLayer->Shape;
    if (Rule == ShapeRule::Features || Rule == ShapeRule::Gather)
      Tags.add(Tag);
    else if (Rule == ShapeRule::Same || Rule == ShapeRule::Broadcast)
      for (const Value &Input : P.Inputs)
        Tags.copy<Leftover>(tensorOf(Input).Tags);
  };
  W.OnLibrary.OperatorApplied += [&W](const Call &C, StringRef Name) {
    const bool IsDifference = W.X.M.has(Name, Trait::Differences);
    if (!C[0].as<Tensor>() || !C[1].as<Tensor>() || Name != C.Name ||
        !(IsDifference || W.X.M.has(Name, Trait::Accumulates)))
      return;
    for (const size_t Side : {0, 1}) {
      const Value Column = C[Side], Row = C[1 - Side];
      if (!hasSameRows(W.X, tensorOf(Column), tensorOf(Row), IsDifference) ||
          !W.X.answersForValues())
        continue;
      const Site At = W.X.site(C.At);
      W.report(
          Draft(At, nullptr,
                "'" + Name + "' broadcasts " +
                    quoted(nameOf(Column.From), "a tensor") +
                    " of shape [N, 1] and " + quoted(nameOf(Row.From), "one") +
                    " of [N] to [N, N], so each row meets every other")
              .about(nameOf(Column.From))
              .note(tensorOf(Column).SizesFrom, "[N, 1] comes from here")
              .note(tensorOf(Row).SizesFrom, "[N] comes from here")
              .fix(appendToArgument(At, Column.From, names::CallSqueezeLast),
                   "drop the last dimension"));
    }
  };
}

void lossShapeMismatch(Watch &W) {
  findInArithmetic(W);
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
