//===- Graphs.cpp - Building the autograd graph ---------------------------===//

#include "Analysis/Engine/Execution.h"

using namespace llvm;

namespace torchtidy::analysis {

GraphNode *Graphs::make(GraphNode::Form Is, const ir::Node *At) {
  GraphNode &N = Nodes.emplace_back();
  N.Is = Is;
  N.Index = Nodes.size() - 1;
  N.Born = X.tick();
  if (At)
    N.At = X.site(*At);
  return &N;
}

void Graphs::change(ArrayRef<GraphNode *> From,
                    function_ref<bool(GraphNode &)> Visit) const {
  const unsigned This = ++Traversals;
  SmallVector<GraphNode *, 32> Queue(From);
  for (size_t I = 0; I < Queue.size(); ++I)
    if (GraphNode *N = Queue[I];
        N && std::exchange(N->Visited, This) != This && Visit(*N))
      append_range(Queue, N->Inputs);
  X.Steps += Queue.size() / 16;
}

void Graphs::traverse(ArrayRef<GraphNode *> From,
                      function_ref<bool(const GraphNode &)> Visit) const {
  change(From, Visit);
}

GraphNode *Graphs::either(GraphNode *A, GraphNode *B) {
  if (!A || !B || A == B)
    return A ? A : B;
  GraphNode *N = make(GraphNode::Either, nullptr);
  N->Inputs = {B, A};
  return N;
}

void Graphs::adopt(Tensor &T) {
  T.Attachment = Graph::Unknown;
  T.History = make(GraphNode::Operation, nullptr);
}

void Graphs::mayAlias(Tensor &Result, const Tensor &Operand) {
  Result.Kin = Operand.Kin;
  unite(Result.Kin, Operand.Bases);
  Result.Presumed |=
      Operand.Attachment == Graph::Leaf && Result.Attachment == Graph::Attached;
  if (Result.Attachment == Graph::None && Operand.Attachment != Graph::None &&
      !isIntegral(Result.Type))
    Result.Attachment = Graph::Unknown;
}

std::optional<Tensor> Graphs::mayAttach(const Tensor &T,
                                        const Tensor &Changed) {
  if (T.Attachment != Graph::None || !mayShareBase(T, Changed))
    return std::nullopt;
  Tensor Unsure = T;
  Unsure.Attachment = Graph::Unknown;
  return Unsure;
}

Tensor Graphs::obscure(Tensor T) {
  GraphNode *Old = T.History;
  if (!Old)
    return T;
  T.strip();
  adopt(T);
  T.History->Inputs = {Old};
  T.History->Doubtful = true;
  return T;
}

static void inherit(Tensor &T, const Tensor &From) {
  T.Presumed |= From.Presumed;
  T.Spent = std::max(T.Spent, From.Spent);
  T.SpentBy = later(T.SpentBy, From.SpentBy);
}

void Graphs::derive(Tensor &Result, ArrayRef<Value> Inputs, const ir::Node &At,
                    Derivation How) {
  Result.strip();
  if (X.Now.GradMode == Tri::No || isIntegral(Result.Type))
    return;
  GraphNode N;
  N.Begins = How.Trainable == Tri::Yes;
  N.Varies = How.Varies;
  N.Saves = How.Saves;
  bool Possible = How.Trainable != Tri::No;
  for (const Value &Input : Inputs) {
    const auto *T = Input.as<Tensor>();
    if (!T || T->Attachment == Graph::None)
      continue;
    Possible = true;
    if (T->Attachment == Graph::Leaf && !intersects(T->Owners, X.Now.Frozen)) {
      N.Begins = true;
      N.Varies = std::max(N.Varies, Input.Varies);
    }
    N.Attached |= T->Attachment == Graph::Attached;
    if (T->History)
      N.Inputs.push_back(T->History);
    inherit(Result, *T);
  }
  if (!Possible)
    return;
  N.Doubtful = How.Doubtful || X.Now.GradMode == Tri::Maybe || X.Now.Inference;
  N.Attached = (N.Attached || N.Begins) && !N.Doubtful;
  N.Born = X.tick();
  N.At = X.site(At);
  N.Index = Nodes.size();
  Result.Attachment = N.Attached ? Graph::Attached : Graph::Unknown;
  Result.Presumed |= N.Attached && Result.Type == DType::Unknown;
  Result.History = &Nodes.emplace_back(std::move(N));
}

SmallVector<const GraphNode *> Graphs::topHolds(const Tensor &T) const {
  SmallVector<const GraphNode *> Holds;
  traverse(T.History, [&](const GraphNode &N) {
    if (N.Is == GraphNode::Hold)
      Holds.push_back(&N);
    return N.Is == GraphNode::Either || N.Is == GraphNode::Both;
  });
  return Holds;
}

Value Graphs::hold(const Value &V, Holding &By) {
  return By.Stored = X.rewriteOwned(
             V, X.Loops.empty() ? By.HolderBorn : X.Loops.back().Iteration,
             [&](const Tensor &T,
                 const Value &Handle) -> std::optional<Tensor> {
               // What an autograd function computes gets its history on return.
               if (!T.History && !X.InAutogradForward)
                 return std::nullopt;
               Tensor Held = T;
               Held.History = make(GraphNode::Hold, &By.At);
               if (T.History)
                 Held.History->Inputs = {T.History};
               By.Made.emplace_back(Held.History, Handle);
               return Held;
             });
}

std::function<Tensor(Tensor)>
Graphs::accumulate(const Value &Target, ArrayRef<Value> Sources, Holding By) {
  Tensor Added;
  Added.strip();
  for (const Value &Source : Sources) {
    Tensor Term;
    Term.Type = Target.as<Tensor>()->Type;
    derive(Term, Source, By.At, {});
    Added.Attachment = std::max(Added.Attachment, Term.Attachment);
    inherit(Added, Term);
    hold(Source.with(std::move(Term)), By);
  }
  if (By.Made.empty())
    return nullptr;
  // What was written before is in the history of the base, not of this view.
  SmallVector<Value> Views{Target};
  X.rewriteAll([&](const Tensor &T, const Value &Handle) {
    if (intersects(T.Bases, Target.as<Tensor>()->Bases))
      Views.push_back(Handle);
    return std::nullopt;
  });
  By.Beside = makeList(Views);
  X.On.Held(By);
  return
      [this, Made = to_vector<2>(make_first_range(By.Made)), Added](Tensor T) {
        GraphNode *N = make(GraphNode::Both, nullptr);
        N->Inputs = Made;
        if (T.History)
          N->Inputs.push_back(T.History);
        T.History = N;
        T.Attachment = T.Attachment == Graph::Leaf
                           ? Graph::Attached
                           : std::max(T.Attachment, Added.Attachment);
        T.Detached = false;
        inherit(T, Added);
        return T;
      };
}

const BackwardPass *Graphs::pass(const ir::Node &At, bool Retains) {
  return &Passes.emplace_back(BackwardPass{X.site(At), X.tick(), Retains});
}

/// `backward()` would throw without a graph, so there is one. That carries up
/// to a node's input only when it has no other.
void Graphs::prove(GraphNode *Root) {
  change(Root, [&](GraphNode &N) {
    // What every iteration starts from is most likely a leaf.
    if (!N.At && N.Is == GraphNode::Operation && !X.Loops.empty() &&
        N.Born < X.Loops.back().Start && !X.Loops.back().IsCalls)
      return false;
    if (N.Is != GraphNode::Operation)
      return N.Is != GraphNode::Both || N.Inputs.size() == 1;
    if (N.Attached)
      return false;
    N.Attached = N.Begins = true;
    N.Doubtful = false;
    return N.Inputs.size() == 1;
  });
}

void Graphs::differentiate(const Value &Roots, const BackwardPass *Consumes) {
  SmallVector<GraphNode *> From;
  X.forEachTensor(Roots, [&](const Tensor &T) { From.push_back(T.History); });
  if (Consumes)
    for_each(From, [&](GraphNode *Root) { prove(Root); });
  DenseMap<const GraphNode *, bool> Spent;
  Id Oldest = ~Id();
  change(From, [&](GraphNode &N) {
    N.Differentiated = true;
    if (N.Is == GraphNode::Operation && N.Attached) {
      Spent[&N] = true;
      Oldest = std::min(Oldest, N.Born);
    }
    return true;
  });
  if (!Consumes || Spent.empty())
    return;

  // A history that shares a node with this pass cannot be differentiated again.
  // Inputs are older than their users, so one pass in order of age settles it.
  SmallVector<GraphNode *> Histories, Order;
  X.rewriteAll([&](const Tensor &T, const Value &) {
    Histories.push_back(T.History);
    return std::nullopt;
  });
  change(Histories, [&](GraphNode &N) {
    return N.Born >= Oldest && !Spent.contains(&N) && Order.emplace_back(&N);
  });
  sort(Order, [](const auto *A, const auto *B) { return A->Born < B->Born; });
  for (const GraphNode *N : Order)
    if (!N->Doubtful && any_of(N->Inputs, [&](const auto *Input) {
          return Spent.contains(Input);
        }))
      Spent[N] = true;
  X.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!T.History || !Spent.contains(T.History))
      return std::nullopt;
    Tensor Used = T;
    Used.Attachment = Graph::Attached;
    Used.Spent = Tri::Yes;
    Used.SpentBy = Consumes;
    return Used;
  });
}

void Graphs::escape(const Tensor &T, Id Since) {
  change(T.History, [&](GraphNode &N) {
    if (N.Born < Since)
      return false;
    N.Escaped = true;
    N.Leaked |= !Since;
    return true;
  });
}

void Graphs::want(const Tensor &T) {
  change(T.History, [](GraphNode &N) { return N.Leaked = true; });
}

Graphs::Usage Graphs::usage(size_t First, size_t Last) const {
  Usage Use;
  for (const GraphNode &N :
       make_range(Nodes.begin() + First, Nodes.begin() + Last))
    if (N.Is == GraphNode::Operation && N.At) {
      Use.Begins |= N.Begins && N.Attached;
      Use.Differentiated |= N.Differentiated;
      Use.Leaked |= N.Leaked;
    }
  return Use;
}

} // namespace torchtidy::analysis
