//===- SizeOverflow.cpp - torch-size-overflow -----------------------------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {

/// A comparison with a constant this large is taken for a range check.
static constexpr int64_t LargeLimit = 1 << 24;
/// How far back through arithmetic a count is looked for.
static constexpr unsigned MaxDepth = 6;

/// The quantity that `Q` is, or is computed from, for which `Matches` holds.
static const Quantity *source(const Quantity &Q,
                              function_ref<bool(const Quantity &)> Matches,
                              unsigned Depth = MaxDepth) {
  if (Matches(Q))
    return &Q;
  for (const Quantity *Operand : Q.From)
    if (const Quantity *Found =
            Depth ? source(*Operand, Matches, Depth - 1) : nullptr)
      return Found;
  return nullptr;
}

static const Quantity *source(const Number &N,
                              function_ref<bool(const Quantity &)> Matches) {
  for (const Term &T : N.terms())
    if (const Quantity *Found = source(*T.Of, Matches))
      return Found;
  return nullptr;
}

void sizeOverflow(Watch &W) {
  const Machine &X = W.X;
  Id &RangeChecked = W.keep<Id>();
  const auto Use = [&](const Value &V, const Node &At) {
    const Quantity *Count =
        V.as<Number>() && X.answers() && RangeChecked < X.CallStart
            ? source(
                  *V.as<Number>(),
                  [](const Quantity &Q) { return Q.Is == Quantity::Wrapped; })
            : nullptr;
    if (Count)
      W.report(Draft(Count->At, nullptr,
                     "this element count is narrowed to 32 bits, and overflows "
                     "for a tensor of 2^31 elements")
                   .note(X.site(At), "it is used here")
                   .advise("use 'int64_t', or check the range first"));
  };
  W.On.Launched += [Use](const Call &C) {
    for (const Operand &Arg : C.Args)
      Use(Arg.Val, C.At);
  };
  W.OnLibrary.Called += [&, Use](const Call &C, std::optional<Action> Does) {
    if (Does == Action::CheckRange)
      RangeChecked = X.tick();
    if ((Does == Action::Element || Does == Action::Advance) &&
        C[0].as<RawData>())
      Use(C[1], C.At);
  };
  W.On.Compared += [&](const Number &A, const Number &B) {
    if (std::max(A.constant(), B.constant()) >= LargeLimit &&
        source(A.constant() ? B : A, [](const Quantity &Q) {
          return Q.Is == Quantity::Size || Q.Is == Quantity::Count;
        }))
      RangeChecked = X.tick();
  };
}

} // namespace torchtidy::checks
