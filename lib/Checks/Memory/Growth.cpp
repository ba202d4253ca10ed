//===- Growth.cpp - Holders whose graphs pile up --------------------------===//

#include "Checks/Memory/Growth.h"
#include <set>

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// Enough for the runtime to match a creation stack, and to stay readable.
constexpr size_t MaxOrigins = 4;

/// One store into one variable or member. The objects that one statement makes
/// count as one, and so do a container's elements.
struct Holder {
  /// When it last let go of what it had, by detaching it or otherwise. The
  /// fields of a struct or tuple are detached one by one.
  std::map<std::optional<Key>, Id> Detached;
  Id Reset = 0;
  /// The fields through which a backward pass reached a graph. Nothing stands
  /// for the whole value.
  std::set<std::optional<Key>> Differentiated;
  bool Escapes = false;
  unsigned Stores = 0;
};

struct Hold {
  const GraphNode *Node = nullptr;
  Holder *By = nullptr;
  Holding::Form How = Holding::Carried;
  Id HolderBorn = 0;
  const ir::Node *Expression = nullptr;
  /// Where it is in the stored struct or tuple.
  std::optional<Key> Field;
  bool OwnsBuffer = false;
  /// The store ran inside a loop of the program's own.
  bool InLoop = false;
  /// The loop, if any, that computes this element from its neighbour.
  Id Chained = 0;
  bool Reportable = false;
  const Route *Through = nullptr;
  /// A hold from the same store that the holder still had.
  const Hold *Earlier = nullptr;

  bool isDetachedSince(Id Then) const {
    const auto Last = By->Detached.find(Field);
    return Last != By->Detached.end() && Last->second > Then;
  }
};

class Holders {
public:
  explicit Holders(Watch &W) : X(W.X) {
    W.On.Held += [this](const Holding &By) { held(By); };
    W.On.Cut += [this](const Value &Old, bool Detaches) { cut(Old, Detaches); };
    W.On.Dropped += [this](const Value &Old, const Value &New, const Node &) {
      if (Old.as<Tensor>() && New.as<Tensor>())
        replaced(tensorOf(Old), tensorOf(New));
    };
    W.On.Read += [this](const Operand &O) {
      if (const Address *At = O.Place.Varies ? onlyTarget(O.Place) : nullptr;
          At && O.Val.hasTensors() && !At->Path.empty())
        ElementsRead[At->Base][At->Path.back()] = X.tick();
    };
    // Given one tensor, unseen code may detach a state, but is not taken to
    // empty a collection.
    W.On.Lent += [this](const Operand &Arg) {
      const auto *T = Arg.Val.as<Tensor>();
      if (Arg.kind() != Kind::Tensor || !T ||
          any_of(topHolds(*T),
                 [](const Hold *H) { return H->How != Holding::Collected; }))
        cut(Arg.Val, /*Detaches=*/true);
    };
    W.On.Returned +=
        [this](const Symbol &, const Value &, const Node &, Id Start) {
          // A frame starts just after its call does.
          for (auto It = Open.upper_bound(Start); It != Open.end();
               It = Open.erase(It))
            std::tie(It->second->End, It->second->LastNode) =
                std::pair(X.tick(), X.Histories.size());
        };
    W.OnLibrary.Differentiating +=
        [this](const Call &, Action, const BackwardPass *) {
          Passes.push_back(X.tick());
        };
    W.OnLibrary.Called += [this](const Call &, std::optional<Action> Does) {
      if (is_contained(
              {Action::ReadGrad, Action::InspectGrad, Action::NeedsGrad}, Does))
        Passes.push_back(X.tick());
    };
    W.On.Unrolled += [this](const Loop &L) { unrolled(L); };
    W.OnLibrary.FunctionApplied +=
        [this](const IdSet &Outputs, const Value &Saved) {
          findCycles(Outputs, Saved);
        };
  }

  void finish(function_ref<void(const Site &)> Exercised,
              function_ref<void(const Growth &)> Observer);

private:
  SmallVector<Hold *> topHolds(const Tensor &T) const {
    SmallVector<Hold *> Top;
    for (const GraphNode *N : X.Histories.topHolds(T))
      if (Hold *Known = ByNode.lookup(N))
        Top.push_back(Known);
    return Top;
  }

  Holder &holderOf(const Holding &By);
  const Route *route();
  void held(const Holding &By);
  void follow(ArrayRef<Hold *> Made, const Value &Beside);
  void cut(const Value &Old, bool Detaches);
  void replaced(const Tensor &Old, const Tensor &New);
  Id chainingLoop(const Value &Place) const;
  bool hasEarlier(const Hold &H, const Loop &L, bool &Differentiated) const;
  Growth describe(const Hold &H, Id Since, Id LoopStart) const;
  void examine(const Hold &H, const Tensor &Carrier, const Loop &L);
  void unrolled(const Loop &L);
  void findCycles(const IdSet &Outputs, const Value &Saved);
  const Node *handedOver(const Hold &H, const Route &Call) const;

  const Machine &X;
  std::deque<Hold> Holds;
  DenseMap<const GraphNode *, Hold *> ByNode;
  std::map<
      std::tuple<StringRef, unsigned, const Node *, SmallVector<StringRef, 2>>,
      Holder>
      ByPlace;
  /// When a graph was needed: by a backward pass, a hook or a question.
  std::vector<Id> Passes;
  /// When a loop last read each element of a container.
  DenseMap<const Object *, std::map<Key, Id>> ElementsRead;
  std::deque<Route> Routes;
  /// Those of the calls that are running, by their start.
  std::map<Id, Route *> Open;
  std::vector<std::pair<const Hold *, Growth>> Found;
};

} // namespace

Holder &Holders::holderOf(const Holding &By) {
  const ir::Span &Where = X.site(By.At).span();
  const Node *Variable = nullptr;
  SmallVector<StringRef, 2> Members;
  if (const Address *At = onlyTarget(By.Place);
      At && At->Base->Life != Object::Outside) {
    Variable = At->Base->Decl ? At->Base->Decl : At->Base->MadeBy;
    for (const Key &K : At->Path)
      if (!K.isElement())
        Members.push_back(K.Name);
  }
  return ByPlace[{Where.File, Where.Begin, Variable, Members}];
}

const Route *Holders::route() {
  const Route *Outer = nullptr;
  for (const Activation *A : drop_begin(X.Stack, !X.Stack.empty())) {
    if (!A->CalledAt)
      return nullptr;
    Route *&Known = Open[A->Start];
    if (!Known) {
      Known = &Routes.emplace_back(Route{Outer, A->CalledAt, A->Function,
                                         A->Start, ~Id(), A->FirstNode});
      for (const Operand &Arg : A->Args)
        visitTensors(Arg.Val, [&](const Tensor &T, const Value &Handle) {
          if (T.History && Handle.From)
            Known->Given.emplace_back(T.History, Handle.From);
        });
    }
    Outer = Known;
  }
  return Outer;
}

Id Holders::chainingLoop(const Value &Place) const {
  const Address *At = onlyTarget(Place);
  const auto *L = find_if(
      X.Loops, [&](const Loop &One) { return One.Start == Place.Varies; });
  const auto Read = At ? ElementsRead.find(At->Base) : ElementsRead.end();
  if (L == X.Loops.end() || Read == ElementsRead.end() || At->Path.empty() ||
      Read->second.count(At->Path.back()))
    return 0;
  return any_of(make_second_range(Read->second),
                [&](Id When) { return When > L->Iteration; })
             ? L->Start
             : 0;
}

void Holders::held(const Holding &By) {
  Hold Common;
  Common.By = &holderOf(By);
  ++Common.By->Stores;
  Common.How = By.How;
  Common.HolderBorn = By.HolderBorn;
  Common.InLoop = any_of(X.Loops, [](const Loop &L) { return !L.IsCalls; });
  Common.Chained = chainingLoop(By.Place);
  Common.Reportable = X.answers();
  // A function's own variable cannot grow across its calls.
  if (Common.Reportable && (By.HolderBorn < X.frameStart() || Common.InLoop))
    Common.Through = route();
  SmallVector<Hold *> Made;
  for (const auto &[N, Handle] : By.Made) {
    Hold *New = ByNode[N] = Made.emplace_back(&Holds.emplace_back(Common));
    New->Node = N;
    New->Expression = Handle.From;
    New->OwnsBuffer = tensorOf(Handle).OwnsBuffer;
  }
  if (By.How != Holding::Accumulated)
    X.walk(By.Stored, [&](const Value &Part) {
      const auto *R = Part.as<Record>();
      for (size_t N = 0; R && N < R->Slots.size(); ++N) {
        const auto &[K, Slot] = R->Slots[N];
        Hold *H =
            Slot.as<Tensor>() ? ByNode.lookup(tensorOf(Slot).History) : nullptr;
        if (H && is_contained(Made, H) &&
            (!K.isElement() || R->Is == Kind::Tuple))
          H->Field = K;
      }
    });
  if (By.How != Holding::Carried)
    follow(Made, By.Beside);
}

/// Notes which of the holds beside the new ones came from the same store.
void Holders::follow(ArrayRef<Hold *> Made, const Value &Beside) {
  const GraphNode &First = *Made[0]->Node;
  const Hold *Latest = nullptr;
  X.forEachTensor(Beside, [&](const Tensor &T) {
    for (const Hold *H : topHolds(T))
      if (H->Node->At.At == First.At.At && H->Node->Born < First.Born &&
          (!Latest || Latest->Node->Born < H->Node->Born))
        Latest = H;
  });
  for (Hold *H : Made) {
    H->Earlier = Latest;
    // Three calls in a row show growth as well as a loop does.
    if (H->InLoop || !H->Reportable || H->How != Holding::Collected ||
        !Latest || !Latest->Earlier ||
        Latest->Earlier->Node->Born < X.CallStart)
      continue;
    Growth G = describe(*H, Latest->Node->Born, Latest->Node->Born);
    G.AcrossCalls = true;
    if (G.Cause)
      Found.emplace_back(H, std::move(G));
  }
}

void Holders::cut(const Value &Old, bool Detaches) {
  X.forEachTensor(Old, [&](const Tensor &T) {
    // A loop over a model's parts resets those that pass its tests, such as
    // the ones of some class.
    for (const Hold *H : topHolds(T))
      (Detaches || (Old.Varies && H->How == Holding::Carried)
           ? H->By->Detached[H->Field]
           : H->By->Reset) = X.tick();
  });
}

/// A holder also starts afresh if, on some path, its new graph is not built on
/// the old.
void Holders::replaced(const Tensor &Old, const Tensor &New) {
  const SmallVector<Hold *> Before =
      New.History && Old.History ? topHolds(Old) : SmallVector<Hold *>();
  if (Before.empty())
    return;
  Id Oldest = ~Id();
  for (const Hold *H : Before)
    Oldest = std::min(Oldest, H->Node->Born);
  const auto IsFresh = [&](GraphNode *Start) {
    bool Builds = false;
    X.Histories.traverse(Start, [&](const GraphNode &N) {
      Builds |= &N == Old.History || is_contained(Before, ByNode.lookup(&N));
      return !Builds && N.Born > Oldest;
    });
    return !Builds;
  };
  if (New.History->Is == GraphNode::Either
          ? any_of(New.History->Inputs, IsFresh)
          : IsFresh(New.History))
    for (const Hold *H : Before)
      H->By->Reset = X.tick();
}

/// Whether the holder has a hold of the same store from an earlier iteration.
bool Holders::hasEarlier(const Hold &H, const Loop &L,
                         bool &Differentiated) const {
  const Hold *Before = H.Earlier;
  while (Before && Before->Node->Born > L.Iteration)
    Before = Before->Earlier;
  const GraphNode *Earlier = Before ? Before->Node : nullptr;
  // An element that is assigned may be computed from its earlier value.
  if (H.How == Holding::Carried ||
      (!Earlier && H.Node->At.At->Code == ir::Op::Assign))
    X.Histories.traverse(H.Node->Inputs, [&](const GraphNode &N) {
      if (N.Is == GraphNode::Hold && N.At.At == H.Node->At.At &&
          N.Born < L.Iteration) {
        if (const Hold *Old = ByNode.lookup(&N);
            Old && Old->Field && Old->isDetachedSince(L.Start))
          return false;
        Earlier = &N;
      }
      return !Earlier && !N.Doubtful && N.Born > L.Start;
    });
  Differentiated = Earlier && Earlier->Differentiated;
  return Earlier && Earlier->Born > L.Start;
}

Growth Holders::describe(const Hold &H, Id Since, Id LoopStart) const {
  Growth G{H.How, false, H.Node->At, H.Expression, H.OwnsBuffer};
  G.Since = LoopStart;
  for (const Route *R = H.Through; R && R->Start > H.HolderBorn; R = R->Outer)
    G.Calls.insert(G.Calls.begin(), R);
  X.Histories.traverse(H.Node->Inputs, [&](const GraphNode &N) {
    if (N.Born < Since || N.Doubtful)
      return false;
    if (N.Is != GraphNode::Operation)
      return true;
    if (N.Begins && !G.Cause)
      G.Cause = N.At ? N.At : G.Store;
    if (N.At && G.Origins.size() < MaxOrigins &&
        none_of(G.Origins,
                [&](const Site &S) { return S.Statement == N.At.Statement; }))
      G.Origins.push_back(N.At);
    return true;
  });
  return G;
}

void Holders::examine(const Hold &H, const Tensor &Carrier, const Loop &L) {
  bool EarlierUsed = false;
  // Whether a conditional detach runs often enough is beyond this analysis.
  if (!hasEarlier(H, L, EarlierUsed) || H.isDetachedSince(L.Start))
    return;
  // Each pass of an inner loop rewrites such a chain from its start.
  if (H.Chained > L.Start)
    return;
  const bool Resets = H.By->Reset > L.Start;
  // Callers are expected to reset a state that a method loops over.
  if (L.IsCalls && Resets && H.InLoop && H.How == Holding::Carried)
    return;
  Growth G = describe(H, L.Previous, L.Start);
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
    G.UsedThroughHolder = EarlierUsed;
    // The caller who owns a state can detach it between calls.
    if (L.IsCalls && G.UsedThroughHolder && !H.HolderBorn)
      return;
  } else {
    // A loop over layers or parameters is one forward pass, not many.
    bool OverLayers = false;
    X.Histories.traverse(H.Node->Inputs, [&](const GraphNode &N) {
      OverLayers |= N.Varies == L.Start;
      return N.Born > L.Iteration;
    });
    // Nor is a loop in `forward` that fills a member. If it does so on top of
    // the last call's, the loop around the calls grows too.
    if (OverLayers || (H.How == Holding::Collected && !L.IsCalls &&
                       isForward(*L.In) && H.HolderBorn < X.frameStart()))
      return;
  }
  Found.emplace_back(&H, std::move(G));
}

void Holders::unrolled(const Loop &L) {
  const auto MayGrow = [&](const Hold &H) {
    return H.Node->Born > L.Iteration && H.HolderBorn < L.Iteration &&
           H.Reportable;
  };
  bool Any = false;
  for (auto It = Holds.rbegin();
       !Any && It != Holds.rend() && It->Node->Born > L.Iteration; ++It)
    Any = MayGrow(*It);
  if (!Any || !X.answers() || !X.Now.Live)
    return;
  DenseSet<const Hold *> Examined;
  X.chargeForState();
  X.Now.walkObjects([](const Object &) { return true; },
                    [&](const Value &V) {
                      const auto *T = V.as<Tensor>();
                      if (!T || !T->History || T->History->Born < L.Iteration)
                        return;
                      for (const Hold *H : topHolds(*T))
                        if (MayGrow(*H) && Examined.insert(H).second)
                          examine(*H, *T, L);
                    });
}

void Holders::findCycles(const IdSet &Outputs, const Value &Saved) {
  X.forEachTensor(Saved, [&](const Tensor &T) {
    // A view keeps its base, so saving one closes the cycle too.
    if (X.answers() && intersects(T.Bases, Outputs))
      for (const Hold *H : topHolds(T))
        Found.emplace_back(H, describe(*H, 0, ~Id())).second.IsCycle = true;
  });
}

/// The one argument from which all the graph that `H` keeps comes, provided
/// that the call has no other use for a graph. Detaching it then ends the leak.
const Node *Holders::handedOver(const Hold &H, const Route &Call) const {
  const Graphs::Usage Use = X.Histories.usage(
      Call.FirstNode, std::min(Call.LastNode, X.Histories.size()));
  const auto Pass = upper_bound(Passes, Call.Start);
  if (Use.Differentiated || (Pass != Passes.end() && *Pass < Call.End))
    return nullptr;
  const Node *Argument = nullptr;
  bool Alone = true;
  X.Histories.traverse(H.Node->Inputs, [&](const GraphNode &N) {
    for (const auto &[History, Expression] : Call.Given)
      if (History == &N) {
        Alone &= !Argument || Argument == Expression;
        Argument = Expression;
        return false;
      }
    const bool IsOwn = N.Is == GraphNode::Hold && N.At.At == H.Node->At.At;
    Alone &= N.Is != GraphNode::Operation ||
             (N.Born > Call.Start && !N.Begins) || !N.Attached;
    return !IsOwn && (N.Born > Call.Start || N.Is != GraphNode::Operation);
  });
  return Alone ? Argument : nullptr;
}

void Holders::finish(function_ref<void(const Site &)> Exercised,
                     function_ref<void(const Growth &)> Observer) {
  DenseSet<const Holder *> Told;
  for (const Hold &H : Holds) {
    if ((H.By->Stores > 2 || (H.By->Stores > 1 && H.InLoop) ||
         !H.By->Detached.empty() || H.By->Reset) &&
        Told.insert(H.By).second)
      Exercised(H.Node->At);
    if (H.Node->Differentiated)
      H.By->Differentiated.insert(H.Field);
    // A function with visible callers is judged by what they do.
    H.By->Escapes |= H.Node->Escaped && H.Reportable;
  }
  for (auto &[H, G] : Found) {
    G.MayBeNeeded = H->By->Escapes;
    X.Histories.traverse(H->Node->Inputs, [&G = G](const GraphNode &N) {
      G.MayBeNeeded |= N.Is == GraphNode::Operation && N.Differentiated;
      return N.Is != GraphNode::Operation;
    });
    // A field is judged alone if its graph shares nothing with one that is
    // used.
    bool Shared = !H->Field;
    X.Histories.traverse(H->Node->Inputs, [&](const GraphNode &N) {
      Shared |= N.Attached && N.Differentiated;
      return !Shared;
    });
    const std::set<std::optional<Key>> &Used = H->By->Differentiated;
    G.PartDifferentiated = !Used.empty();
    G.Differentiated = Shared
                           ? !Used.empty()
                           : Used.count(H->Field) || Used.count(std::nullopt);
    // What a pass goes through must stay attached until then.
    for (size_t N = G.Calls.size(); N-- && !G.Differentiated;) {
      const Node *Argument =
          G.Calls[N]->Start > G.Since ? handedOver(*H, *G.Calls[N]) : nullptr;
      // A lambda may have captured what an outer call handed over.
      if (!Argument && !G.Argument && G.Calls[N]->Callee->is(ir::Lambda))
        continue;
      if (!Argument && G.Argument)
        G.Calls.erase(G.Calls.begin(), G.Calls.begin() + N + 1);
      if (!Argument)
        break;
      G.Argument = Argument;
    }
    Observer(G);
  }
}

void onGrowth(Watch &W, std::function<void(const Site &)> Exercised,
              std::function<void(const Growth &)> Observer) {
  W.On.Finished +=
      [&All = W.keep<Holders>(W), Exercised = std::move(Exercised),
       Observer = std::move(Observer)] { All.finish(Exercised, Observer); };
}

} // namespace torchtidy::checks
