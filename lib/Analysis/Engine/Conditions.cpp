//===- Conditions.cpp - Branches, and what each outcome implies -----------===//

#include "Analysis/Engine/DeviceFlags.h"
#include "Analysis/Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

/// Each split in force doubles the work.
static constexpr unsigned MaxSplits = 4;

void Interpreter::assume(const Condition &Test, bool Holds) {
  for (Bound Fact : Holds ? Test.IfTrue : Test.IfFalse) {
    Fact.From = site(*Statement);
    if (!Now.Facts.assume(std::move(Fact))) {
      Now = {};
      return;
    }
  }
  if (Test.Asks == Condition::None)
    return;
  const Value Old = read(Test.Place);
  if (Test.Stored && (Old.isUnknown() || !Old.sameAs(Test.Seen)))
    return;
  Holds ^= Test.Negated;
  if (Test.Asks == Condition::IsDefined && !Holds) {
    write(Test.Place, Value::empty());
  } else if (Test.Asks == Condition::IsEmpty && Holds && Old.as<Record>()) {
    Record R = *Old.as<Record>();
    R.eraseElements();
    R.Length = 0;
    write(Test.Place, Old.with(std::move(R)));
  } else if (Test.Asks == Condition::NeedsGrad && !Holds && Old.as<Tensor>()) {
    Tensor Plain = *Old.as<Tensor>();
    Plain.strip();
    write(Test.Place, Old.with(std::move(Plain)));
  }
}

bool Interpreter::chooseByIteration(State &Other) {
  if (TakesUnlikelyPaths || KeepsOutcomes)
    return false;
  for (Loop &L : reverse(Loops))
    for (auto [First, Later] :
         {std::pair(&Now, &Other), std::pair(&Other, &Now)})
      if (L.Gone && First->Facts.range(*L.Gone).constant() == 0 &&
          Later->Facts.isNonZero(*L.Gone)) {
        *(L.Previous ? First : Later) = {};
        return L.StartsApart = true;
      }
  return false;
}

Interpreter::Fork Interpreter::branchOnValue(const Node &Test) {
  const Value Outcome = evaluate(Test);
  if (!Now.Live)
    return {};
  if (const std::optional<int64_t> Known = Outcome.constant())
    return {*Known ? State() : std::exchange(Now, {})};
  ++Steps;
  State Other = Now;
  const auto *Tested = Outcome.as<Condition>();
  if (Tested)
    for (const bool Holds : {true, false}) {
      assume(*Tested, Holds);
      std::swap(Now, Other);
    }
  const bool Open = Now.Live && Other.Live;
  const bool ByIteration =
      Open && Tested && !Tested->IfTrue.empty() && chooseByIteration(Other);
  return {std::move(Other), Open, Open && !(Tested && Tested->OfAmounts),
          ByIteration};
}

Interpreter::Fork Interpreter::branch(const Node &Test) {
  if (Test.Code == Op::Not) {
    Fork Inner = branch(Test[0]);
    std::swap(Now, Inner.False);
    return Inner;
  }
  // What is left of `__builtin_expect`, as in TORCH_CHECK.
  if (Test.Code == Op::Binary && Test.Name == "!=" && Test[1].Code == Op::Int &&
      !Test[1].Number && is_contained({Op::Not, Op::And, Op::Or}, Test[0].Code))
    return branch(Test[0]);
  if (Test.Code == Op::Guard && Now.Live) {
    Fork Inner = branch(Test[0]);
    const auto Known = Frames.back().Guards.find(Test.Number);
    if (Known != Frames.back().Guards.end())
      (Known->second ? Inner.False : Now) = {};
    return Inner;
  }
  if (Test.Code != Op::And && Test.Code != Op::Or)
    return branchOnValue(Test);

  Fork Left = branch(Test[0]);
  // From here on, `Left.False` is where the left side has settled it.
  if (Test.Code == Op::Or)
    std::swap(Now, Left.False);
  if (Left.Open)
    Path.push_back({tick(), Left.OnFlag, &Test, 1});
  Fork Right = branch(Test[1]);
  if (Left.Open)
    Path.pop_back();
  (Test.Code == Op::Or ? Now : Right.False).absorb(std::move(Left.False), Join);
  Right.ByIteration |= Left.ByIteration;
  Right.Open =
      (Left.Open || Right.Open) &&
      ((Now.Live && Right.False.Live) || Right.ByIteration || isSplitOn(Test));
  Right.OnFlag |= Left.OnFlag;
  return Right;
}

Value Interpreter::logical(const Node &E) {
  const Constraints Before = Now.Facts;
  const SaveAndRestore Keeping(KeepsOutcomes, true);
  Fork Outcomes = branch(E);
  Value Result = Value::integer(Now.Live);
  if (Now.Live == Outcomes.False.Live) {
    Condition Both;
    Both.OfAmounts = !Outcomes.OnFlag;
    const auto IsNew = [&](const Bound &B) {
      return !is_contained(Before.bounds(), B);
    };
    copy_if(Now.Facts.bounds(), std::back_inserter(Both.IfTrue), IsNew);
    copy_if(Outcomes.False.Facts.bounds(), std::back_inserter(Both.IfFalse),
            IsNew);
    Result = Value::of(std::move(Both));
  }
  Now.absorb(std::move(Outcomes.False), Join);
  return Result;
}

bool Interpreter::isSplitOn(const Node &Test) const {
  if (Test.Code == Op::Guard)
    return Frames.back().Guards.contains(Test.Number);
  return is_contained({Op::Not, Op::And, Op::Or}, Test.Code) &&
         any_of(Test.Children,
                [&](const Node *Part) { return isSplitOn(*Part); });
}

void Interpreter::choose(const Node &Choice,
                         function_ref<void(const Node &)> Run) {
  Fork Outcomes = branch(Choice[0]);
  const bool IsSplit = isSplitOn(Choice[0]);
  for (const unsigned Arm : {1, 2}) {
    if (Now.Live) {
      if (Outcomes.Open)
        Path.push_back({tick(), Outcomes.OnFlag, &Choice, Arm});
      if (IsSplit)
        Now.StayedOnHost |=
            mayLeaveHost(Choice[3 - Arm], M) && !mayLeaveHost(Choice[Arm], M);
      const Heap Earlier = IsSplit ? Now : Heap();
      Run(Choice[Arm]);
      if (IsSplit)
        Now.revise(Earlier, chosenByFlag);
      if (Outcomes.Open)
        Path.pop_back();
    }
    std::swap(Now, Outcomes.False);
  }
  Now.absorb(std::move(Outcomes.False), Join);
}

void Interpreter::split(const Node &S) {
  const Node &Guard = S[0].Code == Op::Not ? S[0][0] : S[0];
  std::optional<int64_t> Known;
  scoped([&] { Known = evaluate(Guard).constant(); });
  if (Known || Splits == MaxSplits)
    return execute(S[1]);
  const SaveAndRestore Deeper(Splits, Splits + 1);
  Frame &F = Frames.back();
  State Other = Now;
  for (const bool Outcome : {true, false}) {
    F.Guards[S.Number] = Outcome;
    execute(S[1]);
    std::swap(Now, Other);
  }
  F.Guards.erase(S.Number);
  Now.absorb(std::move(Other), Join);
}

} // namespace torchtidy::analysis
