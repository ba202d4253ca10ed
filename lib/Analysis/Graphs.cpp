//===- Graphs.cpp - Autograd graphs and who holds them --------------------===//

#include "Graphs.h"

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

void Graphs::traverse(ArrayRef<GraphNode *> From,
                      function_ref<bool(GraphNode &)> Visit) {
  const unsigned Mark = ++Traversals;
  SmallVector<GraphNode *, 32> Queue(From);
  for (size_t I = 0; I < Queue.size(); ++I)
    if (GraphNode *N = Queue[I];
        N && std::exchange(N->Mark, Mark) != Mark && Visit(*N))
      append_range(Queue, N->Inputs);
  X.Steps += Queue.size() / 16;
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
  strip(T);
  adopt(T);
  T.History->Inputs = {Old};
  T.History->Doubtful = true;
  return T;
}

void Graphs::strip(Tensor &T) {
  T.Attachment = Graph::None;
  T.History = nullptr;
  T.Spent = Tri::No;
  T.SpentBy = nullptr;
}

static void inheritSpent(Tensor &T, const Tensor &From) {
  T.Spent = std::max(T.Spent, From.Spent);
  T.SpentBy = later(T.SpentBy, From.SpentBy);
}

void Graphs::derive(Tensor &Result, ArrayRef<Value> Inputs, const ir::Node &At,
                    Derivation How) {
  strip(Result);
  if (X.Now.GradMode == Tri::No || isIntegral(Result.Type))
    return;
  GraphNode N;
  N.Begins = How.Trainable == Tri::Yes;
  N.Varies = How.Varies;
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
    inheritSpent(Result, *T);
  }
  if (!Possible)
    return;
  N.Doubtful = How.Doubtful || X.Now.GradMode == Tri::Maybe || X.Now.Inference;
  N.Attached = (N.Attached || N.Begins) && !N.Doubtful;
  N.Born = X.tick();
  N.At = X.site(At);
  N.Index = Nodes.size();
  Result.Attachment = N.Attached ? Graph::Attached : Graph::Unknown;
  Result.History = &Nodes.emplace_back(std::move(N));
}

SmallVector<GraphNode *> Graphs::topHolds(const Tensor &T) {
  SmallVector<GraphNode *> Holds;
  traverse(T.History, [&](GraphNode &N) {
    if (N.Is == GraphNode::Hold)
      Holds.push_back(&N);
    return N.Is == GraphNode::Either || N.Is == GraphNode::Both;
  });
  return Holds;
}

using Fields = SmallDenseMap<const Tensor *, std::optional<Key>>;

/// The field in which each tensor of `V` is, unless it is in several.
static Fields fieldsOf(const Execution &X, const Value &V) {
  Fields Found;
  X.Now.walk(V, X.Join, [&](const Value &Part) {
    const auto *R = Part.as<Record>();
    if (!R)
      return;
    for (const auto &[K, Slot] : R->Slots)
      if (const auto *T = Slot.as<Tensor>()) {
        const auto [It, New] = Found.try_emplace(T, K);
        if (!New || (K.isElement() && R->Is != Kind::Tuple))
          It->second.reset();
      }
  });
  return Found;
}

Value Graphs::hold(const Value &V, const ir::Node &Store, Growth::Form How,
                   Id HolderBorn, SmallVectorImpl<GraphNode *> &Made) {
  const bool InLoop = any_of(X.Loops, [](const Loop &L) { return !L.IsCalls; });
  const Id Since = X.Loops.empty() ? HolderBorn : X.Loops.back().Iteration;
  const Fields In = How == Growth::Collected ? fieldsOf(X, V) : Fields();
  return X.rewriteOwned(
      V, Since,
      [&](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
        // What an autograd function computes gets its history only on return.
        if (!T.History && !X.InAutogradForward)
          return std::nullopt;
        GraphNode *N = Made.emplace_back(make(GraphNode::Hold, &Store));
        if (T.History)
          N->Inputs = {T.History};
        N->How = How;
        N->HolderBorn = HolderBorn;
        N->Value = Handle.From;
        N->Field = In.lookup(&T);
        N->OwnsBuffer = T.OwnsBuffer;
        N->InLoop = InLoop;
        N->Call = X.LastCall;
        N->Reportable = X.Reports == Reporting::Everything;
        Tensor Held = T;
        Held.History = N;
        return Held;
      });
}

std::function<Tensor(Tensor)> Graphs::accumulate(const Value &Target,
                                                 ArrayRef<Value> Sources,
                                                 const ir::Node &Store,
                                                 Id HolderBorn) {
  SmallVector<GraphNode *> Made;
  Tensor Added;
  strip(Added);
  for (const Value &Source : Sources) {
    Tensor Term;
    Term.Type = Target.as<Tensor>()->Type;
    derive(Term, Source, Store, {});
    Added.Attachment = std::max(Added.Attachment, Term.Attachment);
    inheritSpent(Added, Term);
    hold(Source.with(std::move(Term)), Store, Growth::Accumulated, HolderBorn,
         Made);
  }
  if (Made.empty())
    return nullptr;
  // What was written before is in the history of the base, not of this view.
  Value Whole = Target;
  X.rewriteAll([&](const Tensor &T, const Value &Handle) {
    if (intersects(T.Bases, Target.as<Tensor>()->Bases))
      Whole = X.Join(Whole, Handle);
    return std::nullopt;
  });
  follow(Made, Whole);
  return [this, Made, Added](Tensor T) {
    GraphNode *N = make(GraphNode::Both, nullptr);
    N->Inputs.assign(Made);
    if (T.History)
      N->Inputs.push_back(T.History);
    T.History = N;
    T.Attachment = T.Attachment == Graph::Leaf
                       ? Graph::Attached
                       : std::max(T.Attachment, Added.Attachment);
    T.Detached = false;
    inheritSpent(T, Added);
    return T;
  };
}

void Graphs::cut(const Value &Old, bool ByDetaching) {
  if (X.Loops.empty())
    return;
  X.forEachTensor(Old, [&](const Tensor &T) {
    for (const GraphNode *Hold : topHolds(T)) {
      Cuts &C = CutsByStore[Hold->At.At];
      (ByDetaching ? C.Detached : C.Reset) = X.tick();
    }
  });
}

void Graphs::mayCut(const Value &V, bool IsOneTensor) {
  const auto *T = V.as<Tensor>();
  if (!IsOneTensor || !T || X.Loops.empty() ||
      any_of(topHolds(*T), [](const GraphNode *Hold) {
        return Hold->How != Growth::Collected;
      }))
    cut(V, /*ByDetaching=*/true);
}

const BackwardPass *Graphs::pass(const ir::Node &At, bool Retains) {
  return &Passes.emplace_back(BackwardPass{X.site(At), X.tick(), Retains});
}

/// `backward()` would throw without a graph, so there is one. That carries up
/// to a node's input only when it has no other.
void Graphs::prove(GraphNode *Root) {
  traverse(Root, [&](GraphNode &N) {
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

void Graphs::differentiate(ArrayRef<Value> Roots,
                           const BackwardPass *Consumes) {
  SmallVector<GraphNode *> From;
  for (const Value &Root : Roots)
    X.forEachTensor(Root, [&](const Tensor &T) { From.push_back(T.History); });
  if (Consumes)
    for_each(From, [&](GraphNode *Root) { prove(Root); });
  DenseMap<const GraphNode *, bool> Spent;
  Id Oldest = ~Id();
  traverse(From, [&](GraphNode &N) {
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
  traverse(Histories, [&](GraphNode &N) {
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
  traverse(T.History, [&](GraphNode &N) {
    if (N.Born < Since)
      return false;
    N.Escaped = true;
    N.Leaked |= !Since;
    return true;
  });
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

std::vector<size_t> Graphs::reached(const Value &V, Id Since) {
  SmallVector<GraphNode *> From;
  X.forEachTensor(V, [&](const Tensor &T) { From.push_back(T.History); });
  std::vector<size_t> Numbers;
  traverse(From, [&](GraphNode &N) {
    if (N.Born > Since)
      Numbers.push_back(N.Index);
    return N.Born > Since;
  });
  sort(Numbers);
  return Numbers;
}

} // namespace torchtidy::analysis
