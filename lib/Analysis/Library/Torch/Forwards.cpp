//===- Forwards.cpp - Forward passes, and the modes that they run in ------===//

#include "Analysis/Library/Library.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

Value Machine::runForward(const Call &C, const Value &Module,
                          function_ref<Value()> Body) {
  // A module's own `forward` is a part of whatever pass its caller makes.
  if (InPass || isForward(*Function))
    return Body();
  ForwardPass New{site(C.At), tick(), Histories.size()};
  New.Module = Module.as<Pointer>() ? identityOf(*this, Module) : 0;
  for (const Switch *S : Now.Switches)
    if (binary_search(S->Modules, New.Module))
      New.InEval = S;

  const SaveAndRestore Outermost(InPass, true);
  ModeMatters = false;
  Value Result = Body();
  // Whichever of its parts are frozen, a module that learns records a graph.
  if (Trained.count(New.Module) && Now.GradMode == Tri::Yes)
    Result = rewriteTensors(
        Result,
        [&](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
          if (T.Attachment != Graph::Unknown || !T.History ||
              T.History->Born < New.Born)
            return std::nullopt;
          Tensor Attached = T;
          Histories.derive(Attached, Handle, C.At, {Tri::Yes});
          return Attached;
        });
  New.Last = Histories.size();
  New.ModeMatters = ModeMatters;
  if (std::exchange(HasStepped, false))
    Unstepped = Passes.size();
  OnLibrary.Forwarded(C, Passes.emplace_back(New));
  return Result;
}

void Machine::learn(const IdSet &Owners) {
  HasStepped = true;
  for (const ForwardPass &P : drop_begin(Passes, Unstepped))
    if (binary_search(Owners, P.Module) && isTrainedOn(P))
      Trained[P.Module] = Owners;
}

void Machine::freeze(const IdSet &Some) {
  unite(Now.Frozen, Some);
  for (auto It = Trained.begin(); It != Trained.end();)
    It = intersects(It->second, Some) ? Trained.erase(It) : std::next(It);
}

void Machine::undo(function_ref<bool(const Switch &)> Matches) {
  erase_if(Now.Switches, [&](const Switch *S) {
    if (Matches(*S))
      OnLibrary.Switched(*S, /*InForce=*/false);
    return Matches(*S);
  });
}

void Machine::turnOff(IdSet Some, const Node &At) {
  Now.Switches.push_back(
      &Switches.emplace_back(Switch{site(At), tick(), std::move(Some)}));
  OnLibrary.Switched(Switches.back(), /*InForce=*/true);
}

void Machine::setGradMode(Tri Mode, const Node &At) {
  const Tri Before = std::exchange(Now.GradMode, Mode);
  if (Mode != Tri::No)
    undo(std::mem_fn(&Switch::isOfGradMode));
  else if (Before != Tri::No)
    turnOff({}, At);
}

void Machine::setTraining(const IdSet &Some, Tri Training, const Node &At) {
  if (Training != Tri::No)
    undo([&](const Switch &S) {
      return !S.isOfGradMode() && (Some.empty() || intersects(S.Modules, Some));
    });
  else if (!Some.empty())
    turnOff(Some, At);
}

} // namespace torchtidy::analysis
