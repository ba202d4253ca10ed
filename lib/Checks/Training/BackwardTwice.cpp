//===- BackwardTwice.cpp - torch-backward-twice ---------------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {
/// A backward pass that has run on every path to here.
struct Freed : Mark {
  Site By;
  /// The operations whose saved tensors it freed.
  DenseSet<const GraphNode *> Nodes;
};
} // namespace

/// If one history of the two at a join is built on the other, as when a term is
/// added on one path only, that other.
static GraphNode *sharedPart(const GraphNode &Join) {
  const auto [Old, New] = std::minmax(
      Join.Inputs[0], Join.Inputs[1],
      [](const GraphNode *A, const GraphNode *B) { return A->Born < B->Born; });
  SmallSetVector<const GraphNode *, 16> Below;
  Below.insert(New);
  for (size_t N = 0; N < Below.size(); ++N)
    if (const GraphNode &Next = *Below[N];
        Next.Born > Old->Born && Next.Is != GraphNode::Either && !Next.Doubtful)
      Below.insert(Next.Inputs.begin(), Next.Inputs.end());
  return Below.contains(Old) ? Old : nullptr;
}

/// Visits the operations that a pass from `Root` is sure to reach.
static void surelyReached(const Machine &X, const Tensor &Root,
                          const DenseSet<const GraphNode *> &InContainers,
                          function_ref<void(const GraphNode &)> Visit) {
  SmallSetVector<const GraphNode *, 32> Reached;
  if (Root.History)
    Reached.insert(Root.History);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const GraphNode &N = *Reached[I];
    // A state that a loop carries on is torch-retained-graph's.
    const bool Carried =
        N.Is == GraphNode::Hold && any_of(X.Loops, [&](const Loop &L) {
          return L.Start < N.Born && N.Born < L.Iteration;
        });
    if (N.Doubtful || Carried || InContainers.contains(&N))
      continue;
    if (N.Attached)
      Visit(N);
    if (N.Is != GraphNode::Either)
      Reached.insert(N.Inputs.begin(), N.Inputs.end());
    else if (const GraphNode *Shared = sharedPart(N))
      Reached.insert(Shared);
  }
}

static Draft describe(const Site &Made, const Site &First, const Site &Second) {
  // The place to act is where the shared part is made, if that is in view.
  const bool AtMaking = Made.In == Second.In;
  Draft D(AtMaking ? Made : Second, nullptr,
          AtMaking
              ? "the graph that is recorded here goes through two backward "
                "passes, so the second throws"
              : "this backward pass reaches a graph that an earlier one "
                "has freed, so it throws");
  D.note(AtMaking ? Site() : Made, "the graph is recorded here");
  if (First.At == Second.At)
    D.note(First, "this pass frees it, and needs it again the next time");
  else
    D.note(First, "this pass frees it")
        .note(AtMaking ? Second : Site(), "this one needs it again");
  D.advise("compute it anew for each pass, detach it, or pass 'retain_graph'");
  return D;
}

void backwardTwice(Watch &W) {
  // One element of a container may stand for its neighbours.
  auto &InContainers = W.keep<DenseSet<const GraphNode *>>();
  W.On.Held += [&](const Holding &By) {
    const Address *At = onlyTarget(By.Place);
    if (By.How == Holding::Collected || !At ||
        any_of(At->Path, std::mem_fn(&Key::isElement)))
      for (const GraphNode *Hold : make_first_range(By.Made))
        InContainers.insert(Hold);
  };
  W.OnLibrary.Differentiating += [&](const Call &C, Action Does,
                                     const BackwardPass *Pass) {
    const Machine &X = W.X;
    // A pass for some inputs uses only a part of the graph.
    if (Does != Action::Backward || !C.named(parameters::Inputs).isEmpty() ||
        !C[0].as<Tensor>() || C[0].Varies || !X.answers())
      return;
    auto *New = W.mark<Freed>(Mark::OnEveryPath, X.tick());
    New->By = X.site(C.At);
    const GraphNode *Shared = nullptr;
    const Freed *Earlier = nullptr;
    surelyReached(X, tensorOf(C[0]), InContainers, [&](const GraphNode &N) {
      if (N.Saves)
        New->Nodes.insert(&N);
      for (const Freed *Old : W.path().all<Freed>())
        if (!Shared && Old->Born > X.CallStart && Old->Nodes.contains(&N))
          std::tie(Shared, Earlier) = std::pair(&N, Old);
    });
    if (Shared)
      W.report(describe(Shared->At, Earlier->By, New->By));
    else if (Pass && !Pass->Retains)
      W.path().add(New);
  };
}

} // namespace torchtidy::checks
