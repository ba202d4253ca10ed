//===- Loops.cpp - Interpreting loops -------------------------------------===//

#include "Analysis/Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

/// One to leave the initial state behind, and two to compare.
static constexpr int64_t Iterations = 3;

/// `Now`, without the numbers that have changed since `Before`.
static Value withoutChanges(const Value &Now, const Value &Before,
                            bool &ConstantChanged) {
  if (Now.sameAs(Before))
    return Now;
  if (const auto *New = Now.as<Number>(), *Old = Before.as<Number>();
      New && Old && *New != *Old && New->terms() == Old->terms()) {
    ConstantChanged |= New->constant().has_value();
    return {};
  }
  const auto *R = Now.as<Record>(), *Old = Before.as<Record>();
  if (!R || !Old || R->Is != Kind::Record)
    return Now;
  Record Kept = *R;
  for (auto &[Name, Member] : Kept.Slots)
    if (const Value *Was = Old->find(Name))
      Member = withoutChanges(Member, *Was, ConstantChanged);
  return Now.with(std::move(Kept));
}

void Interpreter::iterate(Loop L, function_ref<bool()> Body) {
  const SaveAndRestore WasBrief(Brief);
  // A loop may not run at all, so what its tests show ends with the iteration.
  const Constraints Outside = Now.Facts;
  L.Start = tick();
  L.Depth = Path.size();
  L.In = L.IsCalls ? nullptr : Function;
  Loops.push_back(std::move(L));
  const bool Once = Brief;
  const auto Count = [&] {
    return std::min(Once ? 1 + Loops.back().StartsApart : Iterations,
                    Loops.back().Trips.value_or(Iterations));
  };
  for (int64_t I = 1; I <= Count() && Now.Live; ++I) {
    Loops.back().Previous = std::exchange(Loops.back().Iteration, tick());
    // Inner loops run in full only once, so that nesting costs linear time.
    Brief = Once || I < Count();
    Loops.back().IsFinal = !Brief;
    // What is still changing, as the state of a machine is, may come to any
    // value in the iterations that the last one stands for.
    const bool Widens = !Once && I == Iterations - 1 &&
                        Loops.back().Trips.value_or(INT64_MAX) > Iterations;
    const State Before = Widens ? Now : State();
    const bool Continues = Body();
    Now.Facts = Outside;
    if (!Continues)
      break;
    if (Widens)
      Now.revise(Before, [&](const Value &V, const Value &Was) {
        return withoutChanges(V, Was, Loops.back().HasPhases);
      });
    if (!Once && I == Count() && I > 1)
      On.Unrolled(Loop(Loops.back()));
  }
  Loop Ended = Loops.pop_back_val();
  Ended.LeftEarly = isConditional(Ended.Start);
  On.LoopEnded(Ended);
}

std::optional<Number> Interpreter::limitOf(const Node &L) {
  if (!L.Number || L.is(ir::TestsLast) || !Now.Live)
    return std::nullopt;
  const Node *Test = L.Children[0];
  while (Test->Code == Op::Not || Test->Code == Op::Guard)
    Test = Test->Children[0];
  if (Test->Code != Op::Binary)
    return std::nullopt;
  const SaveAndRestore Quiet(Reports, Reporting::Nothing);
  const Quantity &Counter = Numbers.fresh(Quantity::Computed);
  const Value Place = evaluate(L[3]), Old = read(Place);
  write(Place, Value::of(Number(Counter)));
  Value Outcome;
  scoped([&] { Outcome = evaluate(L[0]); });
  write(Place, Old);
  if (!Outcome.as<Condition>() || Outcome.as<Condition>()->IfTrue.size() != 1)
    return std::nullopt;
  // `Scale * Counter + Rest` is within the range.
  const Bound &B = Outcome.as<Condition>()->IfTrue[0];
  const int64_t Scale = B.Sum.scaleOf(&Counter);
  const bool Rises = (Scale > 0) == (L.Number > 0);
  int64_t End = Rises ? B.Range.High : B.Range.Low;
  if (B.Not && std::abs(L.Number) == 1 && isInt<32>(*B.Not))
    End = *B.Not + (Rises ? -1 : 1);
  if (std::abs(Scale) != 1 || End == INT64_MIN || End == INT64_MAX)
    return std::nullopt;
  const std::optional<Number> Rest = B.Sum.plus(Number(Counter), -Scale);
  return Rest ? Number(End * Scale).plus(*Rest, -Scale) : std::nullopt;
}

void Interpreter::loop(const Node &L) {
  const Node &Test = L[0], &Body = L[1], &Step = L[2], &Counter = L[3];
  const int64_t Stride = L.Number;
  const Value First = Stride ? read(evaluate(Counter)) : Value();
  evaluate(L[4]);

  Loop New;
  New.At = &L;

  const std::optional<Number> Limit = limitOf(L);
  if (Limit && First.as<Number>())
    if (const auto Gap =
            Now.Facts.difference(*Limit, *First.as<Number>()).constant())
      New.Trips = *Gap && (*Gap < 0) != (Stride < 0) ? 0 : *Gap / Stride + 1;
  if (std::abs(Stride) == 1)
    New.Last = Limit;

  Frame &F = Frames.back();
  Exit Break{Scopes.size(), {}};
  const SaveAndRestore OuterBreak(F.Break, &Break);
  Exits.push_back(&Break);
  State Skipped;
  if (TakesUnlikelyPaths && !New.Trips && !L.is(ir::TestsLast) &&
      Test.Code != Op::Int)
    Skipped = Now;
  // A loop is taken to run until the analysis stops unrolling it, unless its
  // condition is known to be false.
  const auto Passes = [&] {
    bool Continues = true;
    Statement = &L;
    scoped([&] {
      State Leaving = branch(Test).False;
      Continues = Now.Live;
      if (!Continues)
        Now = std::move(Leaving);
      Loops.back().AtTop = Now.Facts;
    });
    return Continues;
  };
  int64_t Gone = 0;
  const auto Count = [&] {
    Loop &This = Loops.back();
    Quantity &Q = Numbers.fresh(Quantity::Counter);
    Q.Of = This.Start;
    This.Counter = &Q;
    const Interval Onwards =
        Stride > 0 ? Interval{0, INT64_MAX} : Interval{INT64_MIN, 0};
    This.StandsFor = Interval::point(std::exchange(Gone, Gone + Stride)) +
                     (This.IsFinal ? Onwards : Interval::point(0));
    if (First.as<Number>())
      This.Gone = Number(Q).minus(*First.as<Number>());
    if (This.Gone)
      Now.Facts.assume(Bound::within(*This.Gone, Onwards));
    This.AtTop = Now.Facts;
    write(evaluate(Counter), Value::of(Number(Q)));
  };
  iterate(std::move(New), [&] {
    if (Counter.Code != Op::Empty)
      Count();
    if (!L.is(ir::TestsLast) && !Passes())
      return false;
    Exit Continue{Scopes.size(), {}};
    const SaveAndRestore OuterContinue(F.Continue, &Continue);
    Exits.push_back(&Continue);
    execute(Body);
    Exits.pop_back();
    Now.absorb(std::move(Continue.Arrived), Join);
    // The later iterations end the program, or throw.
    if (isNarrowed(Loops.back()))
      Loops.back().Last.reset();
    execute(Step);
    // A limit that moves, as the length of a growing queue does, is none.
    if (Limit && !Loops.back().Previous && Now.Live && limitOf(L) != Limit) {
      Loops.back().Trips.reset();
      Loops.back().Last.reset();
    }
    return !Now.Live || !L.is(ir::TestsLast) || Passes();
  });
  Exits.pop_back();

  Statement = &L;
  if (Now.Live && Test.Code == Op::Int && Test.Number) {
    if (!Break.Arrived.Live && OnDivergence)
      OnDivergence();
    // A `break` that constants rule out early on may still come later.
    if (Break.Arrived.Live || F.Return.Arrived.Live)
      Now = {};
  } else if (Now.Live) {
    if (Counter.Code != Op::Empty)
      write(evaluate(Counter), amount());
    scoped([&] {
      const Constraints Before = Now.Facts;
      if (State Leaving = branch(Test).False; Leaving.Live)
        Now = std::move(Leaving);
      Now.Facts = Before;
    });
  }
  Now.absorb(std::move(Break.Arrived), Join);
  Now.absorb(std::move(Skipped), Join);
}

} // namespace torchtidy::analysis
