//===- OptimizerRebuiltInLoop.cpp - torch-optimizer-rebuilt-in-loop -------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {
namespace {

bool hasMomentum(const Call &C) {
  const Operand *Defaults = C.operand(parameters::Defaults);
  const auto *R = Defaults ? Defaults->Val.as<Record>() : nullptr;
  const Value *Momentum =
      R ? R->find(Key::field(parameters::Momentum)) : nullptr;
  return Momentum && Momentum->constant() != 0 && Momentum->as<Number>();
}

/// It repeats the same work, rather than going through a list of settings.
bool counts(const Loop &L) {
  return L.At &&
         is_contained({Kind::Other, Kind::Tensor, Kind::Tuple, Kind::List},
                      L.At->On);
}

class Rebuilds {
public:
  explicit Rebuilds(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.OptimizerMade +=
        [this](const Call &C, const Optimizer &New) { made(C, New); };
    W.OnLibrary.Stepped +=
        [this](const Call &, const Optimizer &By) { stepped(By); };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      mayReload(Does == Action::LoadFile ||
                (!Does &&
                 (C.At.On == Kind::Optimizer || C.At.On == Kind::Module) &&
                 C.Args[0].At->is(ir::Mutable)));
    };
    W.OnLibrary.Rehoused +=
        [this](const Tensor &, Marks &) { mayReload(true); };
    W.OnLibrary.Written += [this](const Call &C) {
      const Tensor &T = tensorOf(C.Args[0].Val);
      mayReload(!T.Owners.empty() || T.Detached);
    };
    W.OnLibrary.ModulesLost += [this](const Value &V, bool MayTrain) {
      if (MayTrain)
        lost(V);
    };
  }

private:
  /// Parameters or an optimizer's state may have been replaced.
  void mayReload(bool May) {
    if (May)
      LastReload = X.tick();
  }

  void lost(const Value &V) {
    LastUnknown = X.tick();
    X.walk(V, [&](const Value &Part) {
      const auto *R = Part.as<Record>();
      const auto *T = Part.as<Tensor>();
      if (moduleIn(Part))
        Lost.insert(moduleIn(Part));
      mayReload(moduleIn(Part) || (R && R->Is == Kind::Optimizer) ||
                (T && T->Attachment == Graph::Leaf));
    });
  }

  /// A value of which nothing is known can lead only to modules that unknown
  /// code has made or seen.
  bool mayBeReloaded(const IdSet &Modules, const Loop &L) const {
    return LastReload > L.Start ||
           (LastUnknown > L.Start && any_of(Modules, [&](Id One) {
              return !X.built(One) || Lost.contains(One);
            }));
  }

  void made(const Call &C, const Optimizer &New) {
    const Optimizer *Before = std::exchange(Latest[&C.At], &New);
    const Loop *L = X.Loops.empty() ? nullptr : &X.Loops.back();
    const bool Varies =
        C[0].Varies || any_of(C.leading(1).tensors(),
                              [](const Value &V) { return V.Varies != 0; });
    // A loop over a list of settings, or a condition, marks a new phase.
    if (Before && L && counts(*L) && L->Depth == X.Path.size() &&
        Before->Identity > L->Start && Before->Identity < L->Iteration &&
        !mayBeReloaded(New.Owners, *L) && !Varies && !New.Owners.empty() &&
        Before->Owners == New.Owners && HasStepped.contains(Before) &&
        (X.M.has(C.Name, Trait::Stateful) || hasMomentum(C)))
      RebuiltIn[&New] = X.site(*L->At);
  }

  void stepped(const Optimizer &By) {
    HasStepped.insert(&By);
    if (X.answers() && RebuiltIn.contains(&By))
      W.report(Draft(By.Made, nullptr,
                     "this '" + By.Class +
                         "' is built anew in each iteration, and forgets what "
                         "earlier steps taught it")
                   .note(RebuiltIn[&By],
                         "this loop trains the same parameters each time")
                   .advise("build it before the loop, and change its options "
                           "through 'param_groups()'"));
  }

  Watch &W;
  const Machine &X;
  /// The optimizer that each construction made last.
  DenseMap<const Node *, const Optimizer *> Latest;
  DenseMap<const Optimizer *, Site> RebuiltIn;
  DenseSet<const Optimizer *> HasStepped;
  DenseSet<Id> Lost;
  Id LastReload = 0;
  Id LastUnknown = 0;
};

} // namespace

void optimizerRebuiltInLoop(Watch &W) { W.keep<Rebuilds>(W); }

} // namespace torchtidy::checks
