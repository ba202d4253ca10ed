//===- Growth.cpp - Finding the holders of graphs that grow ---------------===//

#include "Graphs.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Enough for the runtime to match a creation stack, and to stay readable.
static constexpr size_t MaxOrigins = 4;

void Graphs::follow(ArrayRef<GraphNode *> Made, const Value &Holder) {
  if (Made.empty())
    return;
  GraphNode *Latest = nullptr;
  X.forEachTensor(Holder, [&](const Tensor &T) {
    for (GraphNode *Hold : topHolds(T))
      if (Hold->At.At == Made[0]->At.At && Hold->Born < Made[0]->Born &&
          (!Latest || Latest->Born < Hold->Born))
        Latest = Hold;
  });
  for (GraphNode *Hold : Made) {
    Hold->Earlier = Latest;
    // Three calls in a row show growth as well as a loop does.
    if (Hold->InLoop || !Hold->Reportable || Hold->How != Growth::Collected ||
        !Latest || !Latest->Earlier || Latest->Earlier->Born < X.CallStart)
      continue;
    Growth G = describe(*Hold, Latest->Born);
    G.AcrossCalls = true;
    if (G.Cause)
      Found.emplace_back(Hold, std::move(G));
  }
}

GraphNode *Graphs::earlierHold(GraphNode &Hold, const Loop &L) {
  GraphNode *Earlier = Hold.Earlier;
  while (Earlier && Earlier->Born > L.Iteration)
    Earlier = Earlier->Earlier;
  if (Hold.How == Growth::Carried)
    traverse(Hold.Inputs, [&](GraphNode &N) {
      if (N.Is == GraphNode::Hold && N.At.At == Hold.At.At &&
          N.Born < L.Iteration)
        Earlier = &N;
      return !Earlier && !N.Doubtful && N.Born > L.Start;
    });
  return Earlier && Earlier->Born > L.Start ? Earlier : nullptr;
}

Growth Graphs::describe(GraphNode &Hold, Id Since) {
  Growth G;
  G.How = Hold.How;
  G.Store = Hold.At;
  G.Value = Hold.Value;
  G.OwnsBuffer = Hold.OwnsBuffer;
  traverse(Hold.Inputs, [&](GraphNode &N) {
    if (N.Born < Since || N.Doubtful)
      return false;
    if (N.Is != GraphNode::Operation)
      return true;
    if (N.Begins && !G.Cause)
      G.Cause = N.At ? N.At : Hold.At;
    if (N.At && G.Origins.size() < MaxOrigins &&
        none_of(G.Origins,
                [&](const Site &S) { return S.Statement == N.At.Statement; }))
      G.Origins.push_back(N.At);
    return true;
  });
  return G;
}

void Graphs::examine(GraphNode &Hold, const Tensor &Carrier, const Loop &L) {
  const GraphNode *Earlier = earlierHold(Hold, L);
  const Cuts Cut = CutsByStore.lookup(Hold.At.At);
  // Whether a conditional detach runs often enough is beyond this analysis.
  if (!Earlier || Cut.Detached > L.Start)
    return;
  const bool Resets = Cut.Reset > L.Start;
  // Callers are expected to reset a state that a method loops over.
  if (L.IsCalls && Resets && Hold.InLoop && Hold.How == Growth::Carried)
    return;
  Growth G = describe(Hold, L.Previous);
  if (!L.IsCalls && Hold.At.In != L.In && Hold.Call &&
      Hold.Call.At->Code == ir::Op::Call)
    G.Call = Hold.Call;
  if (!G.Cause)
    return;
  G.AcrossCalls = L.IsCalls;

  // If only some paths run backward and some reset, they may be the same paths.
  // Likewise the one phase that runs backward may be the last.
  if (Carrier.SpentBy && Carrier.SpentBy->Born > L.Start &&
      (Carrier.Spent == Tri::Yes ||
       (Carrier.Spent == Tri::Maybe && !Resets && !L.HasPhases))) {
    G.Backward = Carrier.SpentBy->At;
    G.Retained = Carrier.SpentBy->Retains;
    G.UsedThroughHolder = Earlier->Differentiated;
    // The caller who owns a state can detach it between calls.
    if (L.IsCalls && G.UsedThroughHolder && !Hold.HolderBorn)
      return;
  } else {
    // A loop over layers or parameters is one forward pass, not many.
    bool OverLayers = false;
    traverse(Hold.Inputs, [&](GraphNode &N) {
      OverLayers |= N.Varies == L.Start;
      return N.Born > L.Iteration;
    });
    if (OverLayers)
      return;
  }
  Found.emplace_back(&Hold, std::move(G));
}

void Graphs::endLoop(const Loop &L) {
  if (X.Reports != Reporting::Everything || !X.Now.Live)
    return;
  DenseSet<const GraphNode *> Examined;
  X.Steps += X.Now.size() / 16;
  X.Now.walkObjects([](const Object &) { return true; },
                    [&](const Value &V) {
                      const auto *T = V.as<Tensor>();
                      if (!T || !T->History || T->History->Born < L.Iteration)
                        return;
                      for (GraphNode *Hold : topHolds(*T))
                        if (Hold->Born > L.Iteration &&
                            Hold->HolderBorn < L.Iteration &&
                            Hold->Reportable && Examined.insert(Hold).second)
                          examine(*Hold, *T, L);
                    });
}

void Graphs::findCycles(const IdSet &Outputs, const Value &Saved) {
  if (X.Reports != Reporting::Everything)
    return;
  X.forEachTensor(Saved, [&](const Tensor &T) {
    // A view keeps its base, so saving one closes the cycle too.
    if (!intersects(T.Bases, Outputs))
      return;
    for (GraphNode *Hold : topHolds(T)) {
      Growth G = describe(*Hold, 0);
      G.How = Growth::Cycle;
      Found.emplace_back(Hold, std::move(G));
    }
  });
}

static std::string fieldOf(const GraphNode &Hold) {
  return Hold.Field ? (Hold.Field->Name + "#" + Twine(Hold.Field->Number)).str()
                    : "";
}

void Graphs::finish() {
  for (const GraphNode &N : Nodes)
    if (N.Is == GraphNode::Hold && (N.Differentiated || N.Escaped)) {
      GraphStore &Store = X.Seen.GraphStores[keyOf(N.At)];
      if (N.Differentiated)
        Store.Differentiated.insert(fieldOf(N));
      // A function with visible callers is judged by what they do.
      Store.Escapes |= N.Escaped && N.Reportable;
    }
  for (auto &[Hold, G] : Found) {
    traverse(Hold->Inputs, [&G = G](GraphNode &N) {
      G.NeededLater |= N.Is == GraphNode::Operation && N.Differentiated;
      return N.Is != GraphNode::Operation;
    });
    bool Shared = !Hold->Field;
    traverse(Hold->Inputs, [&](GraphNode &N) {
      Shared |= N.Attached && N.Differentiated;
      return !Shared;
    });
    if (!Shared)
      G.Field = fieldOf(*Hold);
    X.Seen.GraphStores[keyOf(Hold->At)].Growths.push_back(std::move(G));
  }
}

} // namespace torchtidy::analysis
