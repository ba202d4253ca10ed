//===- IndexOutOfRange.cpp - torch-index-out-of-range ---------------------===//

#include "Checks/Arguments/Indices.h"
#include "Checks/Arguments/Squeezed.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// It was made to be filled, as a placeholder often is.
struct Blank : Mark {};

std::string outOfRange(StringRef Subject, int64_t Given, StringRef Operation,
                       Interval Valid) {
  return formatv("{0} {1} is out of range in '{2}'; ", Subject, Given,
                 Operation)
             .str() +
         (!Valid.isEmpty()
              ? formatv("the valid range is [{0}, {1}]", Valid.Low, Valid.High)
                    .str()
          : Subject == "dimension" ? "the tensor has none"
                                   : "it must not be negative");
}

class Ranges {
public:
  explicit Ranges(Watch &W) : W(W), X(W.X) {
    onIndices(W, [this](const IndexArgument &A) { examineValues(A); });
    W.OnLibrary.OperatorApplied +=
        [this](const Call &C, StringRef Name) { examinePositions(C, Name); };
    W.OnLibrary.Measured +=
        [this](const Call &C, const Value &) { examinePositions(C, C.Name); };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::Element && C.At.On == Kind::Accessor)
        examineAccess(C);
    };
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &T, Marks &Tags) {
          if (T.isScalar() && X.M.has(P.By.Name, Trait::Blank))
            Tags.add(this->W.mark<Blank>());
          else if (T.isScalar() && P.Inputs.size() == 1)
            Tags.copy<Blank>(tensorOf(P.Inputs[0]).Tags);
        };
    W.On.LoopEnded += [this](const Loop &L) {
      for (auto &[Last, D] : AtLastIteration[L.Start])
        if (!L.LeftEarly && L.Last == Last)
          this->W.report(D);
      AtLastIteration.erase(L.Start);
    };
  }

private:
  void report(const Call &C, const Tensor &T, const Twine &Message) {
    W.report(Draft(X.site(C.At), nullptr, Message)
                 .note(originOf(T), "the size comes from here"));
  }

  void examineValues(const IndexArgument &A) {
    const Tensor &T = A.tensor();
    const IndexRule::Limit Bound = A.Rule.Bound;
    const bool Wraps = Bound == IndexRule::Wrapped;
    const int64_t Size = A.Extent.atMost().value_or(0);
    if (!T.Values || !X.Now.isUnchanged(T) || !A.hasRightType(X) ||
        Bound == IndexRule::None || (Wraps && T.Type < DType::Int32) ||
        (!Size && (Wraps || (Bound == IndexRule::Classes && !A.Ignored))))
      return;
    const Interval Valid{Wraps ? -Size : 0, Size - 1};
    for (const int64_t Given : {T.Values->High, T.Values->Low})
      if (Given != A.Ignored && (Given < Valid.Low || (Size && Given >= Size)))
        W.report(Draft(X.site(A.By.At), A.Indices.From,
                       outOfRange(Bound == IndexRule::Classes ? "class label"
                                                              : "index",
                                  Given, A.Operation, Valid))
                     .about(nameOf(A.Indices.From))
                     .note(originOf(T), "the value comes from here")
                     .note(A.ExtentFrom, "the size comes from here"));
  }

  /// Nothing unless `Index` is surely outside a dimension of size `Extent`.
  std::optional<Draft> judge(const Call &C, StringRef Name, const Tensor &T,
                             const Number &Index, const Number &Extent) const {
    const Constraints &Facts = X.Now.Facts;
    const std::optional<Number> FromEnd = Index.plus(Extent);
    const bool Below = FromEnd && Facts.range(*FromEnd).High < 0;
    if (!Below && Facts.difference(Index, Extent).Low < 0)
      return std::nullopt;
    const std::optional<int64_t> Given = Facts.range(Index).constant();
    const int64_t Most = Facts.range(Extent).High;
    // An accessor does not count from the end.
    const int64_t Least = C.At.On == Kind::Accessor ? 0 : -Most;
    Draft D(X.site(C.At), nullptr,
            Given && Most != INT64_MAX
                ? outOfRange("index", *Given, Name, {Least, Most - 1})
            : Below ? ("this index counts back past the start of its "
                       "dimension in '" +
                       Name + "'")
                          .str()
                    : ("this index reaches the size of its dimension in '" +
                       Name + "', which is past the last element")
                          .str());
    return std::move(D.note(originOf(T), "the size comes from here"));
  }

  void examineIndex(const Call &C, StringRef Name, const Tensor &T, int64_t Dim,
                    const Value &Given) {
    const auto *Index = Given.as<Number>();
    const std::optional<Number> Extent =
        Index ? X.sizeOf(T, Dim).number() : std::nullopt;
    // An empty tensor is most often a placeholder, which the code has tested
    // for.
    if (!Extent || X.Now.Facts.range(*Extent).High == 0)
      return;
    if (std::optional<Draft> D = judge(C, Name, T, *Index, *Extent))
      return W.report(*D);
    for (const Loop &L : X.Loops) {
      if (L.Start != Index->loop() || X.isConditional(L.Iteration) ||
          X.isNarrowed(L))
        continue;
      // Judges the iteration whose counter is greater by `Shift`.
      const auto JudgeAt = [&](const std::optional<Number> &Shift) {
        const auto Moved = [&](const Number &N) {
          return Shift && !X.Now.Facts.isNonZero(*Shift)
                     ? N.plus(*Shift, N.scaleOf(L.Counter))
                     : std::nullopt;
        };
        const std::optional<Number> At = Moved(*Index), Limit = Moved(*Extent);
        return At && Limit ? judge(C, Name, T, *At, *Limit) : std::nullopt;
      };
      if (L.Gone && !L.Previous)
        if (std::optional<Draft> D = JudgeAt(Number().minus(*L.Gone)))
          return W.report(*D);
      // Only then have sizes that grow become unknown.
      if (L.Last && L.IsFinal)
        if (std::optional<Draft> D = JudgeAt(L.Last->minus(Number(*L.Counter))))
          AtLastIteration[L.Start].emplace_back(*L.Last, std::move(*D));
    }
  }

  void examineAccess(const Call &C) {
    const auto *Data = C.Args[0].Val.as<RawData>();
    if (!Data || Data->Sources.size() != 1 || !Data->Dim ||
        !X.answersForValues())
      return;
    // The address of the element past the last may be taken.
    bool IsUsed = C.At.Type == Kind::Accessor;
    ir::walk(*X.Statement, [&](const ir::Node &N) {
      IsUsed |= is_contained({ir::Op::Load, ir::Op::Assign, ir::Op::Update},
                             N.Code) &&
                N.size() && &N[0] == &C.At;
    });
    if (IsUsed)
      examineIndex(C, C.Name, Data->Sources[0]->Of, *Data->Dim, C[1]);
  }

  void examineDimension(const Call &C, StringRef Name, const Tensor &T,
                        const Value &Given, int64_t Extra) {
    if (!T.Sizes) {
      const auto *Dim = Given.as<Number>();
      const Constraints &Facts = X.Now.Facts;
      // A scalar accepts dimension 0.
      if (Dim && X.Numbers.wasAsked(Quantity::Rank, T.shapeName(), 0) &&
          Facts.range(*Dim).Low > 0 &&
          Facts.difference(*Dim, Number(X.Numbers.property(Quantity::Rank,
                                                           T.shapeName())))
                  .Low >= Extra)
        report(C, T,
               "this dimension is past the tensor's last in '" + Name + "'");
      return;
    }
    const std::optional<int64_t> Dim = Given.constant();
    const int64_t Rank = static_cast<int64_t>(T.Sizes->size()) + Extra;
    // Behind a test, `empty({})` is a placeholder that does not get this far.
    const bool IsPlaceholder =
        T.Tags.find<Blank>() && X.isConditional(X.CallStart);
    const Squeezed *Fragile = T.Tags.find<Squeezed>();
    if (Fragile && Dim == Fragile->Rank - 1 + Extra)
      return;
    if (Dim && !axis(T.Sizes, Dim, Extra) &&
        (Rank || (Name == names::Size && !IsPlaceholder)))
      report(C, T, outOfRange("dimension", *Dim, Name, {-Rank, Rank - 1}));
  }

  void examineWindow(const Call &C, StringRef Name, const Tensor &T) {
    const Value Start = C.named(parameters::Start),
                Length = C.named(parameters::Length);
    const auto Extent = X.sizeOf(T, C.integer(parameters::Dim)).number();
    const auto End = Start.as<Number>() && Length.as<Number>()
                         ? Start.as<Number>()->plus(*Length.as<Number>())
                         : std::nullopt;
    if (End && Extent && X.Now.Facts.range(*Extent).High > 0 &&
        X.Now.Facts.difference(*End, *Extent).Low > 0)
      report(C, T, "this window ends past its dimension in '" + Name + "'");
  }

  void examinePositions(const Call &C, StringRef Name) {
    const auto *T = C.Args.empty() ? nullptr : C.Args[0].Val.as<Tensor>();
    if (!T || !X.answersForValues())
      return;
    const Operator *Row = X.M.op(Name);
    const ShapeRule Rule = Row ? Row->Shape : ShapeRule::Same;
    if (Rule != ShapeRule::Unknown && elementCount(T->Sizes) != 0)
      for (const Operand &Arg : C.Args)
        if (Arg.At && !Arg.At->is(ir::Implicit) &&
            is_contained({parameters::Dim, parameters::Dimensions,
                          parameters::Dim0, parameters::Dim1,
                          parameters::StartDim},
                         Arg.At->Label))
          for (const Value &Dim :
               elementsOf(Arg.Val).value_or(SmallVector<Value, 4>()))
            examineDimension(C, Name, *T, Dim, Rule == ShapeRule::Unsqueeze);

    if (Name == "operator[]") {
      examineIndex(C, Name, *T, 0, C[1]);
    } else if (Rule == ShapeRule::Select && C.integer(parameters::Dim)) {
      examineIndex(C, Name, *T, *C.integer(parameters::Dim), C[2]);
    } else if (Rule == ShapeRule::Index || Name == names::IndexPut) {
      const auto Items = elementsOf(C[1]).value_or(SmallVector<Value, 4>());
      for (size_t N = 0;
           N < Items.size() && (Items[N].as<Number>() || Items[N].as<Record>());
           ++N)
        examineIndex(C, Name, *T, static_cast<int64_t>(N), Items[N]);
      if (Items.size() == 2 && Items[0].as<Text>())
        examineIndex(C, Name, *T, -1, Items[1]);
    } else if (Rule == ShapeRule::Narrow || Rule == ShapeRule::TopK) {
      const bool IsTop = Rule == ShapeRule::TopK;
      const int64_t Size =
          X.sizeOf(*T, C.integer(parameters::Dim)).atMost().value_or(0);
      const std::optional<int64_t> Start =
                                       IsTop ? 0 : C.integer(parameters::Start),
                                   Length =
                                       C.integer(IsTop ? parameters::Count
                                                       : parameters::Length);
      if (Size > 0 && Start >= 0 && Length && *Length > Size - *Start)
        report(C, *T, outOfRange("length", *Length, Name, {0, Size - *Start}));
      else if (!IsTop)
        examineWindow(C, Name, *T);
    }
  }

  Watch &W;
  const Machine &X;
  /// By loop: the faults that come when its counter has this last value.
  std::map<Id, std::vector<std::pair<Number, Draft>>> AtLastIteration;
};

} // namespace

void indexOutOfRange(Watch &W) { W.keep<Ranges>(W); }

} // namespace torchtidy::checks
