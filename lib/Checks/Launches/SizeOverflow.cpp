//===- SizeOverflow.cpp - torch-size-overflow -----------------------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// A comparison with a constant this large is taken for a range check.
constexpr int64_t LargeLimit = 1 << 24;

class Overflows {
public:
  explicit Overflows(Watch &W) : W(W), X(W.X) {
    W.On.Narrowed += [this](const Number &N, const Node &At) { narrow(N, At); };
    W.On.Stored += [this](const Store &S) {
      if (const Address *Target = onlyTarget(S.Place);
          Target && !Target->Path.empty() && S.New.as<Number>() &&
          !is_contained(parameters::Axes, Target->Path.back().Name))
        InMembers.push_back(*S.New.as<Number>());
    };
    W.On.Launched += [this](const Call &C) {
      for (const Operand &Arg : drop_begin(C.Args, 4))
        use(Arg.Val, C.At);
      // The arrays in a kernel's struct are filled in loops, which lose them.
      for (const Number &N : std::exchange(InMembers, {}))
        use(N, C.At, /*AsOffset=*/false);
    };
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      if (C.At.Code == Op::Call && !pointersIn(X, C).empty())
        for (const Operand &Arg : C.Args)
          use(Arg.Val, C.At);
    };
    W.OnLibrary.OperatorApplied += [this](const Call &C, StringRef) {
      use(C.named(parameters::Size), C.At);
    };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::CheckRange)
        RangeChecked = X.tick();
      if ((Does == Action::Element || Does == Action::Advance) &&
          C[0].as<RawData>() && C[1].as<Number>())
        use(*C.Args[1].Val.as<Number>(), C.At, Does == Action::Advance);
    };
    W.On.Compared += [this](const Number &A, const Number &B) {
      if (std::max(A.constant(), B.constant()) >= LargeLimit &&
          sourceOf(A.constant() ? B : A, [](const Quantity &Q) {
            return isMeasure(Q) || Q.Is == Quantity::Stride;
          }))
        RangeChecked = X.tick();
    };
    W.On.EntryReturned += [this](const Symbol &, const Value &, const Value &) {
      InMembers.clear();
    };
  }

private:
  void narrow(const Number &N, const Node &At) {
    for (const Term &T : N.terms())
      if (At.Code == Op::Narrow
              ? T.Of->Is == Quantity::Stride && T.Of->Argument == 0
              : T.Of->Is == Quantity::Product &&
                    sourceOf(Number(*T.Of), isMeasure, 1))
        Narrowed[T.Of] = X.site(At);
  }

  void use(const Value &V, const Node &At) {
    X.walk(V, [&](const Value &Part) {
      if (const auto *N = Part.as<Number>())
        use(*N, At, /*AsOffset=*/false);
    });
  }

  /// An index times a size is as large as a tensor only if it moves a pointer.
  void use(const Number &N, const Node &At, bool AsOffset) {
    if (!X.answers() || RangeChecked > X.CallStart)
      return;
    const Quantity *Found = sourceOf(N, [&](const Quantity &Q) {
      return Q.Is == Quantity::Wrapped ||
             (Narrowed.contains(&Q) && (AsOffset || Q.Is == Quantity::Stride));
    });
    if (!Found)
      return;
    const StringRef What = Found->Is == Quantity::Wrapped  ? "element count"
                           : Found->Is == Quantity::Stride ? "stride"
                                                           : "offset";
    const Site Where = Found->At ? Found->At : Narrowed.lookup(Found);
    W.report(Draft(Where, nullptr,
                   "this " + What +
                       " is narrowed to 32 bits, and overflows for a tensor "
                       "of 2^31 elements")
                 .oneFor(*Where.In, "so is this " + What)
                 .note(X.site(At), "it is used here")
                 .advise("use 'int64_t', or check the range first"));
  }

  Watch &W;
  const Machine &X;
  Id RangeChecked = 0;
  /// The outermost strides, and the multiples of sizes, that were put in 32
  /// bits.
  DenseMap<const Quantity *, Site> Narrowed;
  /// What has been stored in members and elements since the last launch.
  std::vector<Number> InMembers;
};

} // namespace

void sizeOverflow(Watch &W) { W.keep<Overflows>(W); }

} // namespace torchtidy::checks
