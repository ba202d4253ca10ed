//===- RetainedGraph.cpp - torch-retained-graph ---------------------------===//

#include "Checks/Memory/Growth.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

static bool isFault(const Growth &G) {
  if (G.IsCycle)
    return true;
  // A graph that a pass kept may be meant for a second one, through the holder.
  if (G.Backward)
    return !G.Retained || G.UsedThroughHolder || !G.Differentiated;
  return !G.Differentiated && !G.MayBeNeeded;
}

static std::string message(const Growth &G) {
  const std::string Holder = quoted(G.Store.At->Text, "this store");
  const StringRef Name = nameOf(G.Argument ? G.Argument : G.Expression);
  const StringRef Turn = G.AcrossCalls ? "call" : "iteration";
  if (G.IsCycle)
    return "saving " + quoted(Name, "an output") +
           " in 'saved_data' makes a reference cycle, so its autograd graph is "
           "never freed";
  if (G.How == Holding::Carried && G.UsedThroughHolder)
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
  return G.OwnsBuffer && G.How == Holding::Collected;
}

static std::vector<Edit> detach(const Growth &G, const Node *Expression) {
  const StringRef Copy = needsCopy(G) ? names::CallClone : "";
  return appendCall(Expression, names::CallDetach + Copy);
}

static bool isWrittenAtStore(const Growth &G) {
  return G.Expression && G.Store.Statement->Where.contains(G.Expression->Where);
}

/// A state is cut after the pass that needs it; anything else as it is stored.
static std::vector<Edit> edits(const Growth &G) {
  const Node &Store = *G.Store.At;
  const bool IsVariable = Store.is(ir::WholeTensor);
  const std::string Cut =
      (Store.Text + " = " + Store.Text + names::CallDetach + ";").str();
  if (G.Differentiated && !G.IsCycle) {
    const bool Follows = G.Backward && G.Backward.In == G.Store.In &&
                         G.Backward.span().Begin > Store.Where.Begin;
    return IsVariable && Follows && G.UsedThroughHolder
               ? insertAfter(G.Backward.Statement, Cut)
               : std::vector<Edit>();
  }
  // A tensor that was put in a struct earlier may be differentiated from there.
  const bool AfterUse = G.Expression && G.Backward &&
                        G.Backward.span().File == G.Expression->Where.File &&
                        G.Backward.In == G.Store.In &&
                        G.Backward.span().End < G.Expression->Where.Begin;
  if (isWrittenAtStore(G) || AfterUse)
    return detach(G, G.Expression);
  return IsVariable && G.How == Holding::Carried && !G.IsCycle
             ? insertAfter(G.Store.Statement, Cut)
             : std::vector<Edit>();
}

static StringRef advice(const Growth &G) {
  if (G.IsCycle)
    return "pass it to 'save_for_backward', or detach it if 'backward' is "
           "never differentiated";
  return G.Differentiated
             ? "detach or drop it after the update"
             : "detach it, unless other code differentiates what is kept here";
}

static void addNotes(Draft &D, const Growth &G) {
  const Node *Expression = G.Argument ? G.Argument : G.Expression;
  if (!G.IsCycle)
    D.note(G.Cause, quoted(nameOf(Expression), "the value") +
                        " is attached to the graph here");
  if (G.UsedThroughHolder)
    D.note(G.Backward, "its graph is used here, and again in the next pass");
  else if (G.Differentiated)
    D.note(G.Backward, "its graph is already used here");
  else
    D.note(G.Backward, "its graph is already used here, and " +
                           Twine(G.PartDifferentiated ? "this part of " : "") +
                           quoted(G.Store.At->Text, "what is stored") +
                           " is never differentiated");
  for (const auto [N, Call] : enumerate(G.Calls))
    if (!G.Argument && Call->At.At->Code == Op::Call)
      D.note(Call->At, "this call leads to the store");
    else if (G.Argument && N)
      D.note(Call->At,
             calleeName(*G.Calls[N - 1]->Callee) + " passes it on here");
  if (G.Expression && G.Expression != G.Argument &&
      G.Expression->is(ir::Captured) && !isWrittenAtStore(G))
    D.note({G.Expression, G.Expression, G.Store.In},
           "a lambda captures it here");
  if (G.Argument)
    D.note(G.Store, calleeName(*G.Calls.back()->Callee) + " stores it here");
}

static Draft describe(const Growth &G) {
  Draft D(G.Argument ? G.Calls[0]->At : G.Store,
          G.Argument ? G.Argument : G.Expression, message(G));
  D.about(G.Store.At->Text).fix(edits(G), advice(G));
  D->Rank = static_cast<bool>(G.Backward);
  D->Combines = true;
  addNotes(D, G);
  D.origin(G.Store);
  for (const Site &Origin : G.Origins)
    D.origin(Origin);
  // Whether all the instantiations of a helper leak is not known at its caller.
  const bool InTemplate =
      G.Argument && !G.Store.In->Decl->attribute("pattern").empty();
  if (!G.Differentiated && isWrittenAtStore(G) && !InTemplate)
    D.safeIf(needsCopy(G) ? ir::Rewrite::DetachAndClone : ir::Rewrite::Detach,
             *G.Expression, G.Store);
  if (!G.Differentiated)
    D->Alternatives.push_back(
        {spotOf(G.Argument ? G.Calls[0]->At : G.Store),
         "",
         {},
         "another caller differentiates what is kept here, so detach it or "
         "turn grad mode off for this one alone"});
  if (G.Argument) {
    D.alsoAt(G.Store, G.Expression);
    // Other callers may need what the helper keeps for them.
    if (G.Calls[0]->At.Statement->Where.contains(G.Argument->Where))
      D->Otherwise = detach(G, G.Argument);
    if (InTemplate)
      D->Edits.clear();
  }
  return D;
}

/// Says that the program's own calls show what becomes of a store.
static std::string judgedTag(const Site &Store) {
  return (Store.span().File + ":" + Twine(Store.span().Begin)).str();
}

void retainedGraph(Watch &W) {
  const auto Judged = [&W](const Site &Store) { W.tag(judgedTag(Store)); };
  onGrowth(W, Judged, [&W](const Growth &G) {
    if (isFault(G) && (G.Backward || !isTestCode(G.Store))) {
      Draft D = describe(G);
      // Its own backward pass shows that there is a graph, and that it is used.
      D->ForAnyCaller = G.Backward && !G.Retained;
      if (W.X.Supposed)
        D->Unless = judgedTag(G.Store);
      return W.report(D);
    }
    if (!G.Differentiated)
      return;
    W.remark(G.Store, "needed");
    for (const Route *Call : G.Calls)
      W.remark(Call->At, "needed");
  });
}

} // namespace torchtidy::checks
