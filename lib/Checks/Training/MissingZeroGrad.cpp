//===- MissingZeroGrad.cpp - torch-missing-zero-grad ----------------------===//
//
// It goes by the newest step, clear and backward pass on any path that leads
// here, so a clear under a condition counts.
//
//===----------------------------------------------------------------------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {
namespace {

/// The subject of these two is an optimizer, or for a clear, zero for all.
struct Stepped : Mark {
  const Node *At = nullptr;
};
struct Cleared : Mark {};
struct Accumulated : Mark {
  Site At;
};

/// The optimizer was cleared after a backward pass, and before it could step.
struct Wiped : Mark {
  Site At;
  Site Backward;
};

Draft describe(const Site &Backward, const Site &At) {
  const Node &Step = *At.At;
  Draft D(Backward, nullptr,
          "this adds to the gradients of the last step, which are never "
          "cleared, so " +
              quoted(Step.Text, "the optimizer") + " steps with their sum");
  D->SuitsAnyInstance = true;
  // A closure runs several times within one step.
  const bool IsPlain =
      !Step[0].Text.empty() && (Step.size() < 2 || Step[1].is(ir::Implicit));
  D.about(Step.Text)
      .note(At, "it steps here")
      .fix(insertAfter(IsPlain ? At.Statement : nullptr,
                       Step[0].Text + names::ZeroGrad + "();"),
           "clear the gradients once for each step");
  return D;
}

class Gradients {
public:
  explicit Gradients(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Differentiating +=
        [this](const Call &C, Action Does, const BackwardPass *) {
          this->W.path().clear<Wiped>();
          if (Does == Action::Backward)
            put<Accumulated>(0)->At = X.site(C.At);
        };
    W.OnLibrary.Stepped +=
        [this](const Call &C, const Optimizer &By) { step(C, By); };
    W.OnLibrary.Cleared += [this](const Optimizer *By, const IdSet &Modules) {
      clear(By, Modules);
    };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::ChangeGrad || Does == Action::ReadGrad)
        this->W.path().clear<Wiped>();
      if (Does == Action::ZeroGrad)
        Clearing = X.site(C.At);
      if (Does == Action::ChangeGrad ||
          (Does == Action::Step && C.Args.size() > 1 && C[1].isUnknown()))
        mayClear();
    };
    W.OnLibrary.Written += [this](const Call &C) {
      if (tensorOf(C.Args[0].Val).IsGradient && names::canZero(C.Name))
        mayClear();
    };
    W.OnLibrary.ModulesLost += [this](const Value &, bool MayTrain) {
      if (MayTrain)
        mayClear();
    };
    W.On.UnknownCall +=
        [this](const Call &C, const Value &) { unknownCall(C); };
  }

private:
  template <class T> T *put(Id Subject) {
    T *New = W.mark<T>(Mark::Newest, Subject);
    W.path().add(New);
    return New;
  }
  template <class T> Id when(Id Subject) {
    const T *Last = W.path().find<T>(Subject);
    return Last ? Last->Born : 0;
  }
  /// Only a clear after a step matters.
  void mayClear() {
    if (!Stepping.empty())
      put<Cleared>(0);
  }

  void unknownCall(const Call &C) {
    W.path().clear<Wiped>();
    // With nothing to work on, it works on globals.
    if (C.At.Code == Op::Call && !C.At.size() && C.At.Type == Kind::Void)
      mayClear();
    // What it returns may keep an optimizer, and clear it at any time.
    if (isScalar(C.At.Type) || C.At.Type == Kind::Void)
      return;
    for (const Operand &Arg : C.Args) {
      const Value Place = Arg.kind() == Kind::Optimizer ? Arg.Place : Arg.Val;
      const Value Given = X.read(Place);
      if (Given.as<Record>() && Given.as<Record>()->Is == Kind::Optimizer &&
          Arg.At && (Arg.kind() == Kind::Owner || Arg.At->is(ir::Mutable)))
        HandedOver.insert(X.optimizerAt(Place));
    }
  }

  /// Notes the loss of any gradients that `By` has yet to step with.
  void wipe(const Optimizer &By) {
    if (when<Accumulated>(0) <=
        std::max(when<Stepped>(By.Identity), X.CallStart))
      return;
    auto *New = W.mark<Wiped>(Mark::OnEveryPath, By.Identity);
    New->At = Clearing;
    New->Backward = W.path().find<Accumulated>()->At;
    W.path().add(New);
  }

  void clear(const Optimizer *By, const IdSet &Modules) {
    if (By) {
      wipe(*By);
      Calls[X.Function][By].Clears.insert(Clearing.At);
    }
    for (const Optimizer *Other : Stepping)
      if (!By && !Other->Owners.empty() &&
          std::includes(Modules.begin(), Modules.end(), Other->Owners.begin(),
                        Other->Owners.end()))
        wipe(*Other);
    // Only what was built in view is known not to share its parameters.
    const auto Apart = [&](const IdSet &Owners) {
      return !Owners.empty() &&
             (By || all_of(Owners, [&](Id One) { return X.built(One); }));
    };
    if (!By && !Apart(Modules))
      mayClear();
    for (const Optimizer *Other : Stepping)
      if (Other == By || intersects(Other->Owners, Modules) ||
          (!By && !Apart(Other->Owners)))
        put<Cleared>(Other->Identity);
  }

  /// Whether the object is, or is in, an argument of the call from outside.
  bool isPassedIn(const Operand &Object) const {
    const Address *At = onlyTarget(Object.Place);
    bool Found = false;
    const auto Seek = [&](const Value &Part) {
      Found |= At && onlyTarget(Part) && onlyTarget(Part)->Base == At->Base;
    };
    for (const Operand &Arg : X.Stack.front()->Args) {
      X.walk(Arg.Place, Seek);
      X.walk(Arg.Val, Seek);
    }
    return Found;
  }

  void step(const Call &C, const Optimizer &By) {
    Stepping.insert(&By);
    Calls[X.Function][&By].Steps.insert(&C.At);
    if (const Wiped *Lost = W.path().find<Wiped>(By.Identity);
        Lost && X.answers() && Lost->Born > X.CallStart && C[1].isEmpty())
      W.report(Draft(Lost->At, nullptr,
                     "this clears the gradients before " +
                         quoted(C.At.Text, "the optimizer") +
                         " has stepped with them, so nothing is learnt")
                   .about(C.At.Text)
                   .note(Lost->Backward, "they are computed here")
                   .note(X.site(C.At), "it steps here")
                   .advise("clear them before the backward pass"));
    W.path().change<Wiped>([&](Wiped &One) {
      return One.Subject == By.Identity ? nullptr : &One;
    });
    const Stepped *Last = W.path().find<Stepped>(By.Identity);
    put<Stepped>(By.Identity)->At = &C.At;
    if (!Last || !X.answers() || HandedOver.contains(&By))
      return;
    // Callers that are not visible can clear an optimizer of their own. A
    // function that clears another leaves them only one that they pass in, and
    // not even that if it clears the other more often than it steps it.
    const bool IsOurs =
        (By.Made && !X.Incomplete) ||
        any_of(Calls[X.Function], [&](const auto &Other) {
          return Other.first != &By &&
                 Other.second.Clears.size() >
                     (isPassedIn(C.Args[0]) ? Other.second.Steps.size() : 0);
        });
    const bool Repeats = any_of(X.Loops, [&](const Loop &L) {
      return L.Start < Last->Born &&
             (!L.IsCalls || (IsOurs && Last->At == &C.At));
    });
    if (Repeats && when<Accumulated>(0) > std::max(Last->Born, X.CallStart) &&
        std::max(when<Cleared>(0), when<Cleared>(By.Identity)) < Last->Born)
      W.report(describe(W.path().find<Accumulated>()->At, X.site(C.At)));
  }

  Watch &W;
  const Machine &X;
  /// The call of `zero_grad` that is running.
  Site Clearing;
  SmallSetVector<const Optimizer *, 4> Stepping;
  DenseSet<const Optimizer *> HandedOver;
  struct Places {
    SmallPtrSet<const Node *, 2> Clears, Steps;
  };
  /// Where each function clears and steps each optimizer.
  std::map<const ir::Symbol *, std::map<const Optimizer *, Places>> Calls;
};

} // namespace

void missingZeroGrad(Watch &W) { W.keep<Gradients>(W); }

} // namespace torchtidy::checks
