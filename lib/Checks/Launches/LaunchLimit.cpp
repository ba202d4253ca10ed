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

/// Which sizes are taken to get large by themselves, and not only in a product.
enum class Sizes : uint8_t { None, OfRows, All };

/// The program has chosen how long its first dimension is at most, as it does
/// with `split`.
struct Portion : Mark {};

bool limitsRows(const Cut &C) {
  return C.Dim == 0 &&
         (C.Length ? C.Length <= MaxGridSide
                   : C.Is == Cut::Pieces ||
                         (C.End.as<Number>() &&
                          !sourceOf(*C.End.as<Number>(), isMeasure) &&
                          !C.End.constant()));
}

class Limiter {
public:
  explicit Limiter(Watch &W) : W(W), X(W.X) {
    W.On.Stored += [this](const Store &S) { stored(S); };
    W.On.Compared += [this](const Number &A, const Number &B) {
      compared(A, B);
      compared(B, A);
    };
    // So may a call in a condition, and unknown code that gets the tensor.
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (X.Statement->Code == Op::If && C.At.On != Kind::Tensor &&
          (!Does ||
           is_contained({Action::Ignore, Action::Find, Action::Sublist}, Does)))
        mayTest(C);
    };
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      if (C.At.Type == Kind::Bool || C.At.Code == Op::Make ||
          (C.At.Type == Kind::Void && C.At.Code == Op::Call))
        mayTest(C);
    };
    W.OnLibrary.Produced += [Tag = W.mark<Portion>(Mark::OnEveryPath)](
                                const Product &P, const Tensor &, Marks &Tags) {
      if (P.Cuts.size() == 1 && P.Cuts[0].Is != Cut::Element &&
          P.Rules->Shape != ShapeRule::Unbind && limitsRows(P.Cuts[0]))
        Tags.add(Tag);
      else if (P.Rules && P.Inputs.size() == 1 &&
               is_contained({ShapeRule::Same, ShapeRule::Broadcast},
                            P.Rules->Shape))
        Tags.copy<Portion>(tensorOf(P.Inputs[0]).Tags);
    };
    W.OnLibrary.Measured += [this](const Call &C, const Value &Length) {
      if (C[1].constant() == 0 && C[0].as<Tensor>() &&
          tensorOf(C[0]).Tags.find<Portion>() &&
          Length.as<Number>()->terms().size() == 1)
        Tested.insert(Length.as<Number>()->terms()[0].Of);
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

  void mayTest(const Call &C) {
    for (const Operand &Arg : C.Args) {
      if (const auto *N = Arg.Val.as<Number>();
          N && C.At.Type != Kind::Void && C.At.Code != Op::Make)
        compared(*N, MaxThreads);
      else if (const auto *T = Arg.Val.as<Tensor>())
        TestedShapes.insert(T->shapeName());
      else if (const auto *List = Arg.Val.as<Record>())
        TestedShapes.insert(List->field(ListShape).constant().value_or(0));
    }
  }

  /// Whether a size counts the rows of a list or a matrix. Those of a tensor
  /// with more dimensions are a batch, heads, channels or an image's sides.
  bool countsRows(const Quantity &Size) const {
    return Size.Argument == 0 &&
           !X.Numbers.wasAsked(Quantity::Size, Size.Of, 2) &&
           X.Now.Facts
                   .range(Number(X.Numbers.property(Quantity::Rank, Size.Of)))
                   .Low <= 2;
  }

  /// A count of elements over some sizes is the product of the others.
  bool isPartOfCount(const Quantity &Q) const {
    return Q.Is == Quantity::Computed && Q.From.size() == 2 &&
           is_contained({Quantity::Size, Quantity::Given}, Q.From[1]->Is) &&
           (reach(Q.Dividend, Sizes::None) >= LargeCount ||
            (Q.Dividend == Number(*Q.From[0]) && isPartOfCount(*Q.From[0])));
  }

  /// How large it gets with large tensors. Zero if that is not known.
  double reach(const Quantity &Q, Sizes Grow) const {
    if (Q.Is == Quantity::Quotient)
      return reach(Q.Dividend, Grow) / static_cast<double>(Q.Argument);
    if (Q.Is == Quantity::Wrapped)
      return reach(Q.Dividend, Grow);
    if (Tested.contains(&Q) || (isMeasure(Q) && TestedShapes.contains(Q.Of)) ||
        X.Now.Facts.range(Number(Q)).High != INT64_MAX)
      return 0;
    if (Q.Is == Quantity::Count)
      return LargeCount;
    if (Q.Is == Quantity::Size
            ? Grow == Sizes::All || (Grow == Sizes::OfRows && countsRows(Q))
            : isPartOfCount(Q))
      return LargeSize;
    if (Q.Is != Quantity::Product)
      return 0;
    double All = 1;
    for (const Quantity *Factor : Q.From)
      All *= std::max(reach(*Factor, Sizes::All), 1.0);
    return All > 1 ? std::min(All, LargeCount) : 0;
  }

  double reach(const Number &N, Sizes Grow) const {
    double Sum = 0;
    for (const Term &T : N.terms()) {
      // What is taken away may be nearly as large.
      if (T.Scale < 0)
        return 0;
      Sum += static_cast<double>(T.Scale) * reach(*T.Of, Grow);
    }
    return X.Now.Facts.range(N).High == INT64_MAX ? Sum : 0;
  }

  Side side(const Call &C, size_t Argument, StringRef Axis) const {
    const auto *Extent = C.Args[Argument].Val.as<Record>();
    const Value Length = Extent ? Extent->field(Axis) : Value();
    if (!Length.as<Number>())
      return {Axis, std::nullopt, {}};
    Side Here{Axis, *Length.as<Number>(), X.site(C.At)};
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
    W.report(
        Draft(S.At, nullptr, Message)
            .oneFor(S.At.In->is(ir::Lambda) ? enclosingFunction(X) : *S.At.In,
                    "this launch can be too large as well")
            .note(S.At.At == &C.At ? Site() : X.site(C.At),
                  quoted(C.At.Text, "the kernel") + " is launched here")
            .advise(Advice));
  }

  void examineGrid(const Call &C) {
    const Side Sides[] = {side(C, 0, parameters::Axes[1]),
                          side(C, 0, parameters::Axes[2])};
    // Work that is spread over all three sides is not a list of rows, and if x
    // already has some tensor's rows, those are taken for the many.
    const std::optional<Number> Width = side(C, 0, parameters::Axes[0]).Length;
    const bool IsFlat =
        any_of(Sides, [](const Side &S) { return S.Length == Number(1); }) &&
        !(Width && sourceOf(*Width, [&](const Quantity &Q) {
            return Q.Is == Quantity::Size && countsRows(Q);
          }));
    for (const Side &S : Sides) {
      const bool Always = least(S) > MaxGridSide;
      if (Always || (S.Length && GridTested < X.CallStart &&
                     reach(*S.Length, IsFlat ? Sizes::OfRows : Sizes::None) >
                         MaxGridSide))
        return report(
            C, S,
            "the grid's " + S.Axis +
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
      if (S.Length && reach(*S.Length, Sizes::All) >= LargeSize)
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
  DenseSet<Id> TestedShapes;
  /// When the code last showed that it knows the grid's limit.
  Id GridTested = 0;
};

} // namespace

void launchLimit(Watch &W) { W.keep<Limiter>(W); }

} // namespace torchtidy::checks
