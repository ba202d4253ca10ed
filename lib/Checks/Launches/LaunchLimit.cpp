//===- LaunchLimit.cpp - torch-launch-limit -------------------------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

// Those of every CUDA device.
constexpr int64_t MaxThreads = 1024;
constexpr int64_t MaxBlockDepth = 64;
constexpr int64_t MaxGridSide = 65535;

/// How large an unbounded size, and a count of elements, is taken to get. The
/// first overflows a grid in steps of four, and not in the usual tiles.
constexpr double LargeSize = 1 << 18;
constexpr double LargeCount = 1U << 31;

class Limiter {
public:
  explicit Limiter(Watch &W) : W(W), X(W.X) {
    W.On.Stored += [this](const Store &S) { stored(S); };
    W.On.Compared += [this](const Number &A, const Number &B) {
      compared(A, B);
      compared(B, A);
    };
    onLaunch(W, [this](const Call &C) {
      if (X.answersForValues()) {
        examineGrid(C);
        examineBlock(C);
      }
    });
    W.On.EntryReturned += [this](const Symbol &, const Value &, const Value &) {
      Choices.clear();
    };
  }

private:
  /// One side of a grid or a block, and where it was given that length.
  struct Side {
    StringRef Axis;
    std::optional<Number> Length;
    Site At;
  };

  void stored(const Store &S) {
    const auto *Whole = S.New.as<Record>();
    const Address *Target = onlyTarget(S.Place);
    for (const StringRef Axis : parameters::Axes) {
      Value Length;
      if (Whole && Whole->Name == names::ExtentClass && S.At.size() &&
          S.At.Children.back()->Code == Op::Make)
        Length = Whole->field(Axis);
      else if (Target && !Target->Path.empty() &&
               Target->Path.back().Name == Axis)
        Length = S.New;
      if (Length.as<Number>())
        Choices.push_back({Axis, *Length.as<Number>(), X.site(S.At)});
    }
  }

  /// A test may bound a size in ways that the analysis does not follow.
  void compared(const Number &N, const Number &With) {
    const bool IsLimit = With.constant()
                             ? With.constant() > 1
                             : !With.loop() && !sourceOf(With, isMeasure);
    if (!IsLimit)
      return;
    sourceOf(N, [&](const Quantity &Q) {
      if (isMeasure(Q)) {
        Tested.insert(&Q);
        if (Interval{MaxGridSide, MaxGridSide + 1}.contains(With.offset()))
          GridTested = X.tick();
      }
      return false;
    });
  }

  /// How large it gets with large tensors. Zero if that is not known.
  double reach(const Quantity &Q) const {
    if (Q.Is == Quantity::Quotient)
      return reach(Q.Dividend) / static_cast<double>(Q.Argument);
    if (Q.Is == Quantity::Wrapped)
      return reach(Q.Dividend);
    if (isMeasure(Q))
      return Tested.contains(&Q) ||
                     X.Now.Facts.range(Number(Q)).High != INT64_MAX
                 ? 0
             : Q.Is == Quantity::Count ? LargeCount
                                       : LargeSize;
    // The count over a size is the product of the other sizes.
    if (Q.Is == Quantity::Computed)
      return Q.From.size() == 2 && Q.From[1]->Is == Quantity::Size &&
                     reach(Q.Dividend) >= LargeCount
                 ? LargeSize
                 : 0;
    if (Q.Is != Quantity::Product)
      return 0;
    double All = 1;
    for (const Quantity *Factor : Q.From)
      All *= std::max(reach(*Factor), 1.0);
    return All > 1 ? std::min(All, LargeCount) : 0;
  }

  double reach(const Number &N) const {
    double Sum = 0;
    for (const Term &T : N.terms()) {
      // What is taken away may be nearly as large.
      if (T.Scale < 0)
        return 0;
      Sum += static_cast<double>(T.Scale) * reach(*T.Of);
    }
    return X.Now.Facts.range(N).High == INT64_MAX ? Sum : 0;
  }

  Side side(const Call &C, size_t Argument, StringRef Axis) const {
    const auto *Extent = C.Args[Argument].Val.as<Record>();
    const Value Length = Extent ? Extent->field(Axis) : Value();
    if (!Length.as<Number>())
      return {Axis, std::nullopt, {}};
    const Side Here{Axis, *Length.as<Number>(), X.site(C.At)};
    const ir::Node *Written = C.Args[Argument].At;
    if (!Written || Written->Code != Op::Make)
      for (const Side &Earlier : reverse(Choices))
        if (Earlier.Axis == Axis && Earlier.Length == Here.Length)
          return Earlier;
    return Here;
  }

  /// The least that a side can be.
  int64_t least(const Side &S) const {
    return S.Length ? std::clamp<int64_t>(X.Now.Facts.range(*S.Length).Low, 1,
                                          1 << 20)
                    : 1;
  }

  void report(const Call &C, const Side &S, const Twine &Message,
              StringRef Advice) {
    W.report(Draft(S.At, nullptr, Message)
                 .oneFor(*S.At.In, "this launch can be too large as well")
                 .note(S.At.At == &C.At ? Site() : X.site(C.At),
                       quoted(C.At.Text, "the kernel") + " is launched here")
                 .advise(Advice));
  }

  void examineGrid(const Call &C) {
    for (const StringRef Axis : drop_begin(parameters::Axes)) {
      const Side S = side(C, 0, Axis);
      const bool Always = least(S) > MaxGridSide;
      if (Always || (S.Length && GridTested < X.CallStart &&
                     reach(*S.Length) > MaxGridSide))
        return report(
            C, S,
            "the grid's " + Axis +
                (Always ? " is too large" : " grows with a tensor's size") +
                ", and past 65535 the launch fails",
            "put the large side in x, or limit it and loop in the kernel");
    }
  }

  void examineBlock(const Call &C) {
    constexpr StringLiteral Advice =
        "use a smaller block, and more blocks or a loop in the kernel";
    const Side Sides[] = {side(C, 1, parameters::Axes[0]),
                          side(C, 1, parameters::Axes[1]),
                          side(C, 1, parameters::Axes[2])};
    const int64_t Threads = least(Sides[0]) * least(Sides[1]) * least(Sides[2]);
    if (Threads > MaxThreads)
      return report(C,
                    *max_element(Sides,
                                 [&](const Side &A, const Side &B) {
                                   return least(A) < least(B);
                                 }),
                    "the block has " + Twine(Threads) +
                        " threads, and past 1024 the launch fails",
                    Advice);
    if (least(Sides[2]) > MaxBlockDepth)
      return report(C, Sides[2],
                    "the block's z is too large, and past 64 the launch fails",
                    Advice);
    for (const Side &S : Sides)
      if (S.Length && reach(*S.Length) > MaxGridSide)
        return report(C, S,
                      "the block grows with a tensor's size, and past 1024 "
                      "threads the launch fails",
                      Advice);
  }

  Watch &W;
  const Machine &X;
  /// Those of the current call from outside.
  std::vector<Side> Choices;
  DenseSet<const Quantity *> Tested;
  /// When the code last showed that it knows the grid's limit.
  Id GridTested = 0;
};

} // namespace

void launchLimit(Watch &W) { W.keep<Limiter>(W); }

} // namespace torchtidy::checks
