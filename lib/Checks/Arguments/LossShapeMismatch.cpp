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
/// On some path it still has its rows. On the others `squeeze(0)` has taken a
/// batch of one away.
struct HasRows : Mark {};

/// It is a scale that the program lays out, as `linspace` does, and no data.
struct Scale : Mark {};

/// It holds each row of a column combined with each element of a vector, which
/// is a fault only if it is then taken for a column.
struct Crossed : Mark {
  std::optional<Draft> Fault;
};
} // namespace

static bool isLeftoverColumn(const Tensor &T) {
  return T.Tags.find<Leftover>() && T.Tags.find<HasRows>() &&
         (T.fromEnd(1).is(1) || (!T.Sizes && T.Tail.empty()));
}

/// Whether the two broadcast to a matrix.
static bool cross(const Tensor &Column, const Tensor &Row) {
  // A tensor and its own view are combined to get all pairs.
  return isLeftoverColumn(Column) && Row.Sizes && Row.Sizes->size() == 1 &&
         Row.fromEnd(1).atMost() != 1 && Row.Attachment != Graph::Leaf &&
         (!Column.Sizes || isColumnAgainstRow(Column, Row)) &&
         !mayShareBase(Column, Row);
}

static Draft describe(const Site &At, StringRef Name, const Value &Column,
                      const Value &Row) {
  Draft D(At, nullptr,
          "'" + Name + "' broadcasts " +
              quoted(nameOf(Column.From), "a tensor") +
              " of shape [N, 1] and " + quoted(nameOf(Row.From), "one") +
              " of [N] to [N, N], so each row meets every other");
  D.about(nameOf(Column.From))
      .note(tensorOf(Column).SizesFrom, "[N, 1] comes from here")
      .note(tensorOf(Row).SizesFrom, "[N] comes from here")
      .fix(appendToArgument(At, Column.From, names::CallSqueezeLast),
           "drop the last dimension");
  return D;
}

/// Whether `Row` has a value for each row of `Column`, and is not a vector that
/// each of those scales.
static bool hasSameRows(const Machine &X, const Tensor &Column,
                        const Tensor &Row, bool IsDifference) {
  if (!cross(Column, Row))
    return false;
  const Size Rows = X.geometryOf(Column).fromEnd(2), Length = X.sizeOf(Row, 0);
  if (Rows.number() && Rows.number() == Length.number())
    return Rows.exceedsOne() || Length.exceedsOne() || IsDifference;
  // A constant length may well be that of a batch, unless the program has given
  // the batch another.
  const bool IsOpen = !Column.Sizes || !Rows.number() ||
                      all_of(Rows.number()->terms(), [](const Term &T) {
                        return T.Of->Is == Quantity::Size;
                      });
  return IsDifference && Length.exceedsOne() && !Rows.constant() &&
         !Row.Tags.find<Scale>() && (!Length.constant() || IsOpen);
}

static void followColumns(Watch &W) {
  W.OnLibrary.Produced +=
      [&W, Last = W.mark<Leftover>(Mark::OnEveryPath), Rows = W.mark<HasRows>(),
       Laid = W.mark<Scale>()](const Product &P, const Tensor &T, Marks &Tags) {
        if (P.Rules && (P.Inputs.empty()
                            ? is_contained({ShapeRule::Range, ShapeRule::Count},
                                           P.Rules->Shape)
                            : all_of(P.Inputs, [](const Value &V) {
                                return tensorOf(V).Tags.find<Scale>();
                              })))
          Tags.add(Laid);
        if (P.Inputs.empty() || !(P.Rules || P.AsLayer))
          return;
        const ShapeRule Rule = P.Rules ? P.Rules->Shape : P.AsLayer->Shape;
        if (T.fromEnd(1).is(1) &&
            (Rule == ShapeRule::Features || Rule == ShapeRule::Gather)) {
          Tags.add(Last);
          Tags.add(Rows);
        }
        if (Rule == ShapeRule::Squeeze && P.By.integer(parameters::Dim) == 0)
          Tags.copy<Leftover>(tensorOf(P.Inputs[0]).Tags);
        if (Rule != ShapeRule::Same && Rule != ShapeRule::Broadcast)
          return;
        for (const Value &Input : P.Inputs) {
          Tags.copy<Crossed>(tensorOf(Input).Tags);
          if (T.fromEnd(1).is(1) || P.Inputs.size() == 1) {
            Tags.copy<Leftover>(tensorOf(Input).Tags);
            Tags.copy<HasRows>(tensorOf(Input).Tags);
          }
        }
        if (Rule != ShapeRule::Broadcast || P.Inputs.size() != 2 ||
            Tags.find<Crossed>())
          return;
        for (const size_t Side : {0, 1})
          if (const Value &Column = P.Inputs[Side], &Row = P.Inputs[1 - Side];
              cross(tensorOf(Column), tensorOf(Row)) &&
              tensorOf(Row).fromEnd(1).exceedsOne()) {
            auto *New = W.mark<Crossed>(Mark::OnEveryPath);
            New->Fault = describe(W.X.site(P.By.At), P.By.Name, Column, Row);
            Tags.add(New);
          }
      };
}

static void findInArithmetic(Watch &W) {
  W.OnLibrary.LossApplied += [&W](const Call &C, const Loss &Function,
                                  const Value &) {
    if (!C[0].as<Tensor>() || !C[1].as<Tensor>() ||
        !W.X.M.has(Function.Name, Trait::Broadcasts) || !W.X.answersForValues())
      return;
    for (const size_t Side : {0, 1})
      if (const auto *Matrix = tensorOf(C[Side]).Tags.find<Crossed>();
          Matrix && Matrix->Fault && isLeftoverColumn(tensorOf(C[1 - Side])))
        W.report(Draft(*Matrix->Fault)
                     .note(W.X.site(C.At),
                           "the result is compared with a column here"));
  };
  W.OnLibrary.OperatorApplied += [&W](const Call &C, StringRef Name) {
    const bool IsDifference = W.X.M.has(Name, Trait::Differences);
    if (!C[0].as<Tensor>() || !C[1].as<Tensor>() || Name != C.Name ||
        !(IsDifference || W.X.M.has(Name, Trait::Accumulates)))
      return;
    for (const size_t Side : {0, 1}) {
      const Value Column = C[Side], Row = C[1 - Side];
      if (hasSameRows(W.X, tensorOf(Column), tensorOf(Row), IsDifference) &&
          W.X.answersForValues())
        W.report(describe(W.X.site(C.At), Name, Column, Row));
    }
  };
}

void lossShapeMismatch(Watch &W) {
  followColumns(W);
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
