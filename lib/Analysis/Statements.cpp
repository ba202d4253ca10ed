//===- Statements.cpp - Interpreting statements ---------------------------===//

#include "Library.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

/// One to leave the initial state behind, and two to compare.
static constexpr int64_t Iterations = 3;
/// Each split in force doubles the work.
static constexpr unsigned MaxSplits = 4;

Interpreter::Interpreter(const ir::Program &P, const Model &M,
                         const Options &Opts, Limits Bounds)
    : Execution([this](GraphNode *A, GraphNode *B) {
        return Histories.either(A, B);
      }),
      P(P), M(M), Opts(Opts), Bounds(Bounds) {
  Now.Live = true;
}

Value Interpreter::own(Object::Lifetime Life, Value Initial, const Node *Decl,
                       bool InBlock) {
  const Object *O = allocate(Life, std::move(Initial), Decl);
  const auto Found = find_if(
      reverse(Scopes), [&](const Scope &S) { return !InBlock || S.Block; });
  if (Found != Scopes.rend())
    Found->Objects.push_back(O);
  return Value::pointerTo(O);
}

void Interpreter::unwind(size_t Depth, const Value &Leaving) {
  SmallVector<const Object *> Dying, Named;
  for (size_t I = Depth; I < Scopes.size(); ++I) {
    append_range(Dying, Scopes[I].Objects);
    for (const Value &Callback : Scopes[I].Callbacks)
      escape(Callback);
    if (Scopes[I].Block && Scopes[I].Block->Code == Op::Block)
      append_range(Named, Scopes[I].Objects);
  }
  if (!Named.empty())
    Storages.findPinned(Named, Leaving);
  for (const Object *O : reverse(Dying)) {
    if (!Now.Live || !Now.find(O))
      continue;
    const ir::Symbol *Destructor = O->Decl && O->Decl->Code == Op::Declare
                                       ? resolve(O->Decl->Name)
                                       : nullptr;
    if (Destructor)
      invoke(*Destructor, Value::pointerTo(O), {}, *O->Decl);
    if (const Value *Contents = Now.find(O)) {
      dies(*Contents, Destructor);
      endGuards(*Contents);
    }
    Now.erase(O);
  }
}

void Interpreter::scoped(function_ref<void()> Body) {
  Scopes.emplace_back();
  Body();
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
}

void Interpreter::jump(Exit &To, const Value &Leaving) {
  unwind(To.Scopes, Leaving);
  To.Arrived.absorb(std::exchange(Now, {}), Join);
}

void Interpreter::block(const Node &Block,
                        function_ref<void(const Node &)> OnCase) {
  Scopes.push_back({&Block, {}});
  // The labels that control has not come to.
  SmallVector<const Node *, 0> Missed;
  for (const Node *S : Block.Children)
    if (S->Code == Op::Label)
      Missed.push_back(S);
  StringMap<State> &Labels = Frames.back().Labels;
  State Ended;
  do {
    for (const Node *S : Block.Children) {
      if (S->Code == Op::Case && OnCase) {
        OnCase(*S);
      } else if (S->Code == Op::Label) {
        State Jumped = std::exchange(Labels[S->Name], {});
        if (is_contained(Missed, S) || Now.Live)
          Now.absorb(std::move(Jumped), Join);
        if (Now.Live)
          llvm::erase(Missed, S);
      } else {
        execute(*S);
      }
    }
    OnCase = nullptr;
    Ended.absorb(std::exchange(Now, {}), Join);
  } while (any_of(Missed, [&](const Node *S) { return Labels[S->Name].Live; }));
  Now = std::move(Ended);
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
}

/// A jump back to code that has run once already ends the path.
void Interpreter::goTo(StringRef Label) {
  Frame &F = Frames.back();
  size_t Depth = Scopes.size();
  for (; Depth > F.Return.Scopes; --Depth)
    if (const Node *Block = Scopes[Depth - 1].Block;
        Block && any_of(Block->Children, [&](const Node *S) {
          return S->Code == Op::Label && S->Name == Label;
        }))
      break;
  unwind(Depth);
  F.Labels[Label].absorb(std::exchange(Now, {}), Join);
}

/// `Now`, without the constants that have changed since `Before`.
static Value withoutChanges(const Value &Now, const Value &Before,
                            bool &Changed) {
  if (Now.sameAs(Before))
    return Now;
  if (Now.constant() && Before.constant() &&
      Now.constant() != Before.constant()) {
    Changed = true;
    return {};
  }
  const auto *R = Now.as<Record>(), *Old = Before.as<Record>();
  if (!R || !Old || R->Is != Kind::Record)
    return Now;
  Record Kept = *R;
  for (auto &[Name, Member] : Kept.Slots)
    if (const Value *Was = Old->find(Name); Was && Name.Name != ModuleIdentity)
      Member = withoutChanges(Member, *Was, Changed);
  return Now.with(std::move(Kept));
}

void Interpreter::iterate(std::optional<int64_t> Trips, bool IsCalls,
                          function_ref<bool()> Body) {
  const bool WasBrief = Brief;
  const int64_t Count =
      Brief ? 1 : std::min(Iterations, Trips.value_or(Iterations));
  Loops.push_back({tick(), 0, 0, Trips, IsCalls});
  Loops.back().Undecided = Undecided;
  for (int64_t I = 1; I <= Count && Now.Live; ++I) {
    Loops.back().Previous = std::exchange(Loops.back().Iteration, tick());
    // Inner loops run in full only once, so that nesting costs linear time.
    Brief = WasBrief || I < Count;
    // What is still changing, as the state of a machine is, may come to any
    // value in the iterations that the last one stands for.
    const bool Widens =
        I == Iterations - 1 && Trips.value_or(Iterations + 1) > Iterations;
    const State Before = Widens ? Now : State();
    if (!Body())
      break;
    if (Widens)
      Now.revise(Before, [&](const Value &V, const Value &Was) {
        return withoutChanges(V, Was, Loops.back().HasPhases);
      });
    if (I == Count && I > 1) {
      Histories.endLoop(Loop(Loops.back()));
      if (!IsCalls)
        Storages.findPinned({}, {});
    }
  }
  Kernels.endLoop(Loops.back());
  Loops.pop_back();
  Brief = WasBrief;
}

/// Whether a condition tests anything but numbers, and whether it is split on.
static void classify(const Node &Test, bool &Flag, bool &Split) {
  Split |= Test.Code == Op::Guard;
  if (is_contained({Op::Not, Op::And, Op::Or, Op::Guard}, Test.Code))
    for (const Node *Part : Test.Children)
      classify(*Part, Flag, Split);
  else if (Test.Code == Op::Binary)
    Flag |= Test[0].Type != Kind::Int ||
            // A stored number that is compared with one value is a mode.
            ((Test.Name == "==" || Test.Name == "!=") &&
             Test[0].Code == Op::Load && Test[0][0].Code != Op::Local);
  else
    Flag |= Test.Code != Op::Unknown;
}

void Interpreter::ifStatement(const Node &S) {
  const Id Picked[] = {loopPickedBy(S[0], true), loopPickedBy(S[0], false)};
  State Other = branch(S[0]);
  bool Flag = false, Open = Now.Live && Other.Live;
  classify(S[0], Flag, Open);
  const SaveAndRestore Deeper(Undecided, Undecided + Open);
  const SaveAndRestore Flagged(UnderFlag, UnderFlag + (Open && Flag));
  if (Open)
    LastBranch = tick();
  for (const unsigned Arm : {1, 2}) {
    if (Arm == 2)
      std::swap(Now, Other);
    const Id Loop = runsOnce(S, Arm) ? Loops.back().Start : Picked[Arm - 1];
    const SaveAndRestore Once(OnceIn, Loop ? Loop : OnceIn);
    runArm(S, Arm, [&] { execute(S[Arm]); });
  }
  Now.absorb(std::move(Other), Join);
}

std::optional<Number> Interpreter::lastCount(const Node &L) {
  if (L[3].Code != Op::Binary || L[3][1].Number != 1)
    return std::nullopt;
  const auto [Leaves, New] = LeavesEarly.try_emplace(&L, false);
  if (New)
    ir::walk(L[1], [&Leaves = Leaves](const Node &N) {
      Leaves->second |= is_contained({Op::Break, Op::Return, Op::Goto}, N.Code);
    });
  if (Leaves->second)
    return std::nullopt;
  Value Trips;
  scoped([&] { Trips = evaluate(L[3][0]); });
  const std::optional<int64_t> First = read(evaluate(L[4])).constant();
  if (!First || !Trips.as<Number>() ||
      (Trips.constant() && *Trips.constant() <= 0))
    return std::nullopt;
  Number Last = *Trips.as<Number>();
  Last.Offset += *First - 1;
  return Last;
}

void Interpreter::loop(const Node &L) {
  const Node &Condition = L[0], &Body = L[1], &Step = L[2], &Counter = L[4];
  std::optional<int64_t> Trips;
  scoped([&] { Trips = evaluate(L[3]).constant(); });
  const std::optional<Number> Last = lastCount(L);
  evaluate(L[5]);

  Frame &F = Frames.back();
  Exit Break{Scopes.size(), {}};
  const SaveAndRestore OuterBreak(F.Break, &Break);
  const bool Endless = Condition.Code == Op::Int && Condition.Number;
  // A loop is taken to run until the analysis stops unrolling it, unless its
  // condition is known to be false.
  const auto Test = [&] {
    bool Continues = true;
    Statement = &L;
    const SaveAndRestore Expected(LastBranch);
    scoped([&] {
      State Leaving = branch(Condition);
      Continues = Now.Live;
      if (!Continues)
        Now = std::move(Leaving);
    });
    return Continues;
  };
  iterate(Trips, /*IsCalls=*/false, [&] {
    Loops.back().At = &L;
    Loops.back().In = Function;
    Loops.back().Counts = is_contained(
        {Kind::Other, Kind::Tensor, Kind::Tuple, Kind::List}, L.On);
    Loops.back().Last = Last;
    if (Counter.Code != Op::Empty)
      write(evaluate(Counter), symbol(Loops.back().Start));
    if (!L.is(ir::TestsLast) && !Test())
      return false;
    Exit Continue{Scopes.size(), {}};
    const SaveAndRestore OuterContinue(F.Continue, &Continue);
    execute(Body);
    Now.absorb(std::move(Continue.Arrived), Join);
    execute(Step);
    return !Now.Live || !L.is(ir::TestsLast) || Test();
  });

  Statement = &L;
  if (Now.Live && Endless) {
    if (!Break.Arrived.Live && OnDivergence)
      OnDivergence();
    // A `break` that constants rule out early on may still come later.
    if (Break.Arrived.Live || F.Return.Arrived.Live)
      Now = {};
  } else if (Now.Live) {
    scoped([&] {
      State Leaving = branch(Condition);
      if (Leaving.Live)
        Now = std::move(Leaving);
    });
  }
  Now.absorb(std::move(Break.Arrived), Join);
}

void Interpreter::switchOn(const Node &S) {
  std::optional<int64_t> Selector;
  scoped([&] {
    const Value V = evaluate(S[0]);
    const auto *Tag = V.as<TypeTag>();
    Selector = Tag && Tag->Type != DType::Unknown
                   ? static_cast<int64_t>(Tag->Type)
                   : V.constant();
  });
  const auto Matches = [&](const Node *Case) {
    if (Case->Code != Op::Case || !Case->size())
      return false;
    const Node &Label = (*Case)[0];
    return !Selector ||
           (Label.Code == Op::DType
                ? static_cast<int64_t>(Label.Element) == *Selector
                : Label.Code != Op::Int || Label.Number == *Selector);
  };
  // A switch without a value stands for a macro's `do { } while (0)`.
  const bool Open = !Selector && S[0].Code != Op::Unknown;
  const SaveAndRestore Deeper(Undecided, Undecided + Open);
  const SaveAndRestore Flagged(UnderFlag, UnderFlag + Open);
  if (Open)
    LastBranch = tick();
  const bool Decided = Selector && any_of(S[1].Children, Matches);
  bool HasDefault = false;
  const State Entry = std::exchange(Now, {});
  Exit Break{Scopes.size(), {}};
  const SaveAndRestore Outer(Frames.back().Break, &Break);
  block(S[1], [&](const Node &Case) {
    HasDefault |= Case.size() == 0;
    if (Case.size() ? Matches(&Case) : !Decided)
      Now.absorb(Entry, Join);
  });
  Now.absorb(std::move(Break.Arrived), Join);
  if (!HasDefault && !Decided)
    Now.absorb(Entry, Join);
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

/// A handler starts from before or after its block, not from in between.
void Interpreter::tryBlock(const Node &S) {
  State Thrown = Now;
  // A test framework's macro may expect the code to throw.
  const SaveAndRestore Expected(Reports, S.is(ir::InMacro) ? Reporting::Nothing
                                                           : Reports);
  execute(S[0]);
  Thrown.absorb(Now, Join);
  State After = std::exchange(Now, {});
  for (const Node *Handler : S.Children.drop_front()) {
    Now = Thrown;
    execute(*Handler);
    After.absorb(std::exchange(Now, {}), Join);
  }
  Now = std::move(After);
}

void Interpreter::execute(const Node &S) {
  if (exhausted())
    Now = {};
  if (!Now.Live)
    return;
  const SaveAndRestore Enclosing(Statement, S.Where.Line ? &S : Statement);
  Frame &F = Frames.back();
  switch (S.Code) {
  case Op::Block:
    return block(S);
  case Op::If:
    return scoped([&] { ifStatement(S); });
  case Op::Loop:
    return loop(S);
  case Op::Switch:
    return switchOn(S);
  case Op::Split:
    return split(S);
  case Op::Try:
    return tryBlock(S);
  case Op::Goto:
    return goTo(S.Name);
  case Op::Break:
  case Op::Continue:
    if (Exit *To = S.Code == Op::Break ? F.Break : F.Continue)
      jump(*To);
    return;
  case Op::Return:
    return scoped([&] {
      Value Result = S.size() ? evaluate(S[0]) : Value::empty();
      if (!Now.Live)
        return;
      // A local that is returned is moved, and its buffers with it.
      if (S.size() && S[0].Code == Op::Load && S[0][0].Code == Op::Local &&
          S[0].Type != Kind::Tensor)
        Borrowers.moved(evaluate(S[0][0]));
      Result = Borrowers.keep(Result, nullptr, S);
      if (!F.Function->is(ir::IsPlace))
        Result = Storages.returned(
            Storages.keep(settle(Result), PinnedView::Returned, S), F.Start,
            Frames.size() == 1 || F.Function->is(ir::Virtual) ||
                !F.Function->is(ir::Internal | ir::Private));
      F.Result = Join(F.Result, Result);
      jump(F.Return, Result);
    });
  case Op::Statement:
    return scoped([&] {
      for (const Node *E : S.Children)
        if (const Value Unused = evaluate(*E); Unused.as<Record>())
          dies(Unused);
    });
  case Op::Case:
  case Op::Label:
    return;
  default:
    evaluate(S);
  }
}

} // namespace torchtidy::analysis
