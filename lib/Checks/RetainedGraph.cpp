//===- RetainedGraph.cpp - torch-retained-graph ---------------------------===//

#include "Context.h"
#include "Edits.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using torchtidy::analysis::GraphStore;
using torchtidy::analysis::Growth;

namespace torchtidy::checks {

static bool isFault(const Growth &G, const GraphStore &Store) {
  if (G.How == Growth::Cycle)
    return true;
  // A graph that a pass kept may be meant for a second one, through the holder.
  if (G.Backward)
    return !G.Retained || G.UsedThroughHolder || !Store.isDifferentiated(G);
  return !Store.isDifferentiated(G) && !Store.Escapes && !G.NeededLater;
}

static std::string message(const Growth &G) {
  const std::string Holder = quoted(G.Store.At->Text, "this store");
  const StringRef Name = nameOf(G.Value);
  const StringRef Turn = G.AcrossCalls ? "call" : "iteration";
  if (G.How == Growth::Cycle)
    return "saving " + quoted(Name, "an output") +
           " in 'saved_data' makes a reference cycle, so its autograd graph is "
           "never freed";
  if (G.How == Growth::Carried && G.UsedThroughHolder)
    return (Holder +
            " carries an autograd graph that is already used into the next " +
            Turn)
        .str();
  const bool Named = !Name.empty() && Name != G.Store.At->Text;
  return (Holder + " keeps the autograd graph " +
          (Named ? "of '" + Name.str() + "' " : "") + "from every " + Turn)
      .str();
}

static bool needsCopy(const Growth &G) {
  return G.OwnsBuffer && G.How == Growth::Collected;
}

/// A state is cut after the pass that needs it; anything else as it is stored.
static std::vector<Edit> edits(const Growth &G, bool Differentiated) {
  const ir::Node &Store = *G.Store.At;
  const bool IsVariable = Store.is(ir::WholeTensor);
  const std::string Cut =
      (Store.Text + " = " + Store.Text + names::CallDetach + ";").str();
  if (Differentiated && G.How != Growth::Cycle) {
    const bool Follows = G.Backward && G.Backward.In == G.Store.In &&
                         G.Backward.span().Begin > Store.Where.Begin;
    return IsVariable && Follows && G.UsedThroughHolder
               ? insertAfter(G.Backward.Statement, Cut)
               : std::vector<Edit>();
  }
  // A tensor that was put in a struct earlier may be differentiated from there.
  const bool AfterUse = G.Value && G.Backward &&
                        G.Backward.span().File == G.Value->Where.File &&
                        G.Backward.In == G.Store.In &&
                        G.Backward.span().End < G.Value->Where.Begin;
  if (G.Value &&
      (G.Store.Statement->Where.contains(G.Value->Where) || AfterUse)) {
    const StringRef Copy = needsCopy(G) ? names::CallClone : "";
    return appendCall(G.Value, names::CallDetach + Copy);
  }
  return IsVariable && G.How == Growth::Carried
             ? insertAfter(G.Store.Statement, Cut)
             : std::vector<Edit>();
}

static bool isSafe(const Context &C, const Growth &G, bool Differentiated) {
  return !Differentiated && G.Value &&
         G.Store.Statement->Where.contains(G.Value->Where) &&
         C.permits(needsCopy(G) ? ir::Rewrite::DetachAndClone
                                : ir::Rewrite::Detach,
                   G.Value, G.Store);
}

static StringRef advice(const Growth &G, bool Differentiated) {
  if (G.How == Growth::Cycle)
    return "pass it to 'save_for_backward', or detach it if 'backward' is "
           "never differentiated";
  return Differentiated
             ? "detach or drop it after the update"
             : "detach it, unless other code differentiates what is kept here";
}

void retainedGraph(Context &C) {
  for (const auto &[Where, Store] : C.Seen.GraphStores) {
    const Growth *First = nullptr;
    SmallPtrSet<const ir::Symbol *, 2> Functions;
    MapVector<const ir::Node *, const Growth *> ByValue;
    bool Safe = true;
    for (const Growth &G : Store.Growths) {
      if (!isFault(G, Store))
        continue;
      if (!First || (G.Backward && !First->Backward))
        First = &G;
      Functions.insert(G.Store.In);
      Safe &= isSafe(C, G, Store.isDifferentiated(G));
      if (G.Store.In == Store.Growths.front().Store.In || ByValue.empty())
        ByValue.insert({G.How == Growth::Carried && Store.isDifferentiated(G)
                            ? G.Store.At
                            : G.Value,
                        &G});
    }
    if (!First)
      continue;
    std::vector<Edit> Fix;
    for (const auto &[Value, G] : ByValue)
      addEdits(Fix, edits(*G, Store.isDifferentiated(*G)));
    if (!C.coversTemplate(Functions))
      Fix.clear();

    const Growth &G = *First;
    const std::string Holder =
        (Store.Differentiated.empty() ? "" : "this part of ") +
        quoted(G.Store.At->Text, "what is stored");
    Draft D(G.Store, G.Value, message(G));
    D.about(G.Store.At->Text);
    if (G.How != Growth::Cycle)
      D.note(G.Cause, quoted(nameOf(G.Value), "the value") +
                          " is attached to the graph here");
    if (G.UsedThroughHolder)
      D.note(G.Backward, "its graph is used here, and again in the next pass");
    else if (G.Backward)
      D.note(G.Backward,
             "its graph is already used here" +
                 (Store.isDifferentiated(G)
                      ? ""
                      : ", and " + Holder + " is never differentiated"));
    if (G.Call)
      D.note(G.Call, "this call leads to the store");
    for (const Site &Origin : G.Origins)
      D.origin(Origin);
    C.report(D.fix(std::move(Fix), Safe, advice(G, Store.isDifferentiated(G))));
  }
}

} // namespace torchtidy::checks
