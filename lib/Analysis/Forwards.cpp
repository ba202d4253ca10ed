//===- Forwards.cpp - Forward passes, and the modes that they run in ------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Only `forward` is taken to get a tensor where its arguments are unknown.
static bool mayHoldTensor(Interpreter &I, const Call &C) {
  bool May = false;
  for (const Operand &Arg : C.Args)
    I.Now.walk(Arg.Val, I.Join, [&](const Value &Part) {
      May |= Part.as<Tensor>() ||
             (C.Name == names::Forward &&
              (Part.isUnknown() ||
               (Part.as<Record>() && Part.as<Record>()->Open)));
    });
  return May;
}

bool isChore(Interpreter &I, const Call &C) {
  return C.At.On == Kind::Script && !mayHoldTensor(I, C);
}

Value Forwards::run(const Call &C, const Value &Module,
                    function_ref<Value()> Body) {
  // A module's own `forward` is a part of whatever pass its caller makes.
  if (Inside || (I.Function->is(ir::OfModule) &&
                 I.Function->Decl->Label == names::Forward))
    return Body();
  Pass New{I.site(C.At), I.tick(), I.Histories.size()};
  New.Module = Module.as<Pointer>() ? identityOf(I, Module) : 0;
  for (const Switch *S : I.Now.Switches)
    if (binary_search(S->Modules, New.Module))
      New.InEval = S;
  // A script may differentiate its input itself, as force fields do.
  const bool Continues = any_of(C.tensors(), [&](const Value &Input) {
    const Graph Has = Input.as<Tensor>()->Attachment;
    return Has == Graph::Attached ||
           (Has == Graph::Leaf && C.At.On == Kind::Script);
  });
  // One pass through a new module is a smoke test, where a graph does no harm.
  const bool IsTrial = all_of(I.Loops, std::mem_fn(&Loop::IsCalls)) &&
                       New.Module > std::max(I.CallStart, LastBackward) &&
                       !New.InEval && I.Registry.isUntouched(New.Module);
  New.IsScript = C.At.On == Kind::Script;
  New.Reportable = I.Reports == Reporting::Everything && !Continues &&
                   !IsTrial && !isChore(I, C);

  const SaveAndRestore Outermost(Inside, true);
  ModeMatters = false;
  Value Result = Body();
  // Whichever of its parts are frozen, a module that learns records a graph.
  if (Trained.contains(New.Module) && I.Now.GradMode == Tri::Yes)
    Result = rewriteTensors(
        Result,
        [&](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
          if (T.Attachment != Graph::Unknown || !T.History ||
              T.History->Born < New.Born)
            return std::nullopt;
          Tensor Attached = T;
          I.Histories.derive(Attached, Handle, C.At, {Tri::Yes});
          return Attached;
        });
  New.Last = I.Histories.size();
  New.ModeMatters = ModeMatters;
  if (std::exchange(HasStepped, false))
    Stepped = Passes.size();
  Passes.push_back(std::move(New));
  return Result;
}

void Forwards::mayFreeze(const IdSet &Modules) {
  for (auto It = Trained.begin(); It != Trained.end(); ++It)
    if (intersects(It->second, Modules))
      Trained.erase(It);
}

void Forwards::mayTrain() { LastTraining = I.tick(); }

void Forwards::returned(const ir::Symbol &F, const Value &Result,
                        const ir::Node &At, Id Start, bool Open) {
  if (lastPass() < Start)
    return;
  const std::vector<size_t> Reached = I.Histories.reached(Result, Start);
  for (Pass &P : reverse(Passes)) {
    if (P.Born < Start)
      break;
    P.TrainsLater |= P.At.In == &F && LastTraining > P.Born;
    if (const auto It = lower_bound(Reached, P.First);
        It == Reached.end() || *It >= P.Last)
      continue;
    if (Open)
      I.Seen.IdleForwards.excuse(P.Callers.empty() ? P.At : P.Callers.back());
    // A guard around a call that also trains would make it throw.
    if (At.Code != ir::Op::Function && LastBackward < Start)
      P.Callers.push_back(I.site(At));
  }
}

Log<Chain> &Forwards::leaksOf(const Switch &S) {
  return S.Modules.empty() ? I.Seen.GradModeLeaks : I.Seen.EvalModeLeaks;
}

void Forwards::leak(const Switch &S, const Site &Effect) {
  if (!S.Reportable || (S.UnderFlag && I.UnderFlag))
    return;
  if (S.Born < I.CallStart)
    AcrossCalls.emplace_back(&S, Effect);
  else
    leaksOf(S).add({{S.At}, {}, Effect});
}

void Forwards::undo(function_ref<bool(const Switch &)> Matches) {
  erase_if(I.Now.Switches, [&](const Switch *S) {
    if (!Matches(*S))
      return false;
    // Whether a conditional call undoes it every time is beyond the analysis.
    if (S->Born < I.CallStart)
      Paired.insert(S->At.At);
    else if (I.UnderFlag)
      leaksOf(*S).excuse(S->At);
    return true;
  });
}

void Forwards::saved(const Value &Module, const ir::Node &At) {
  if (Module.as<Pointer>() && !I.Now.Switches.empty())
    run({At, At.Name, {}}, Module, [] { return Value(); });
}

void Forwards::setGradMode(Tri Mode, const ir::Node &At) {
  if (std::exchange(I.Now.GradMode, Mode) == Tri::No && Mode == Tri::No)
    return;
  if (Mode != Tri::No)
    return undo([](const Switch &S) { return S.Modules.empty(); });
  I.Now.Switches.push_back(
      &Switches.emplace_back(Switch{I.site(At),
                                    I.tick(),
                                    {},
                                    I.UnderFlag > 0,
                                    I.Reports == Reporting::Everything}));
}

void Forwards::restoreGradMode(Id Since) {
  erase_if(I.Now.Switches, [&](const Switch *S) {
    return S->Modules.empty() && S->Born > Since;
  });
}

Tri Forwards::resume(Tri Assumed) {
  // A function that only flips the switch is there for its callers to pair.
  erase_if(I.Now.Switches, [&](const Switch *S) {
    return S->Born > I.CallStart && S->Born > lastPass();
  });
  I.CallStart = I.tick();
  return any_of(I.Now.Switches,
                [](const Switch *S) { return S->Modules.empty(); })
             ? Tri::Maybe
             : Assumed;
}

void Forwards::setTraining(const IdSet &Modules, Tri Training,
                           const ir::Node &At) {
  if (Training != Tri::No)
    return undo([&](const Switch &S) {
      return !S.Modules.empty() &&
             (Modules.empty() || intersects(S.Modules, Modules));
    });
  if (!Modules.empty())
    I.Now.Switches.push_back(&Switches.emplace_back(
        Switch{I.site(At), I.tick(), Modules, I.UnderFlag > 0,
               I.Reports == Reporting::Everything}));
}

void Forwards::backward(const Value &Root, const ir::Node &At) {
  LastBackward = LastTraining = I.tick();
  const Value First = I.Join.part(Root, Key::index(0));
  const auto *Loss = First.as<Tensor>();
  if (!Loss || Loss->Attachment >= Graph::Leaf || I.Now.GradMode == Tri::Yes)
    return;
  for (const Switch *S : I.Now.Switches)
    if (S->Modules.empty() && S->Born < Loss->Born)
      leak(*S, I.site(At));
}

void Forwards::stepped(const IdSet *Owners) {
  const ArrayRef<Pass> Recent = ArrayRef(Passes).drop_front(Stepped);
  HasStepped = true;
  const auto Trains = [&](const Pass &P) {
    return I.Histories.usage(P.First, P.Last).Differentiated;
  };
  for (const Pass &P : Recent) {
    if (Owners && binary_search(*Owners, P.Module) && Trains(P))
      Trained[P.Module] = *Owners;
    const Switch *S = P.InEval;
    if (!S || !P.ModeMatters || !Trains(P))
      continue;
    // Beside another module it may be a frozen backbone or a teacher.
    const bool Updated = Owners ? intersects(*Owners, S->Modules)
                                : none_of(Recent, [&](const Pass &Other) {
                                    return Other.InEval != S &&
                                           Other.Reportable && Trains(Other);
                                  });
    // Training in evaluation mode from the start is a choice.
    const bool Evaluated = any_of(Passes, [&](const Pass &Other) {
      return Other.InEval == S && Other.Born < P.Born &&
             Other.At.At != P.At.At && !Trains(Other);
    });
    if (Updated && Evaluated)
      leak(*S, P.At);
  }
}

void Forwards::finish() {
  for (const auto &[S, Effect] : AcrossCalls)
    if (!Paired.contains(S->At.At))
      leaksOf(*S).add({{S->At}, {}, Effect});
  for (const Pass &P : Passes) {
    const Graphs::Usage Use = I.Histories.usage(P.First, P.Last);
    Site Inner;
    for (const Site &At : concat<const Site>(ArrayRef(P.At), P.Callers)) {
      if (Use.Differentiated || Use.Leaked)
        I.Seen.IdleForwards.excuse(At);
      else if (Use.Begins && P.Reportable)
        I.Seen.IdleForwards.add(
            {{At},
             Inner,
             P.TrainsLater || (!P.Callers.empty() && LastTraining > P.Born),
             P.IsScript});
      Inner = At;
    }
  }
}

} // namespace torchtidy::analysis
