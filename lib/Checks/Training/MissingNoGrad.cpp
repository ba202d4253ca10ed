//===- MissingNoGrad.cpp - torch-missing-no-grad --------------------------===//

#include "Checks/Watch.h"
#include <set>

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// A call around a pass.
struct Level {
  Site At;
  /// The graph nodes of all that it ran, unless it passes the result on.
  size_t First = 0;
  size_t Last = 0;
};

struct Pass {
  const ForwardPass *Of = nullptr;
  /// It begins a graph that is meant for more than a trial.
  bool Counts = false;
  bool TrainsLater = false;
  /// Only its file knows whether its parameters are frozen.
  bool IsScript = false;
  /// It is a script that may take a gradient itself, as force fields do, and so
  /// would throw under a guard. Those return it beside the value.
  bool MayDifferentiate = false;
  /// Its result has been taken for a tensor, a tuple or a dictionary.
  bool Unwrapped = false;
  /// The member that holds the script.
  StringRef Member;
  /// The calls around it that do not train, innermost first.
  SmallVector<Level, 1> Callers;
  /// One of those has kept its result to itself.
  bool Ended = false;
  /// How many graph nodes there were when each function around it returned.
  std::map<const Symbol *, size_t> Ends;
};

/// The qualified name of the member at `Place`, if it is one.
StringRef memberAt(const Value &Place) {
  const Address *At = onlyTarget(Place);
  return At && !At->Path.empty() && !At->Path.back().isElement()
             ? At->Path.back().Name
             : "";
}

/// `Inner` is the call inside the one at `At`, if that only passes a result on.
Draft describe(const Site &At, const Site &Inner, bool IsScript, bool Trains) {
  Draft D(At, nullptr,
          "this forward pass records an autograd graph that is never "
          "differentiated, which costs memory and time");
  D.note(Inner, "the graph is recorded here").origin(Inner);
  if (IsScript)
    D.note(Inner ? Inner : At,
           "the script is taken to have trainable parameters, as it does "
           "unless they were frozen before export");
  // The place to act is the innermost call that no other caller trains through.
  if (Inner)
    D->NeedsExcused.push_back(spotOf(Inner));
  D->Cause = (At.span().File + ":" + Twine(At.span().Line)).str();

  // A guard lasts to the end of its scope, so all that follows must do without
  // a graph.
  const StringRef InBlock = "run it in a block of its own under a "
                            "'NoGradGuard', since what follows may train";
  if (Trains)
    return std::move(D.advise(InBlock));
  // One guard serves all the passes in a block.
  ir::walk(*At.In->Decl, [&](const Node &N) {
    if (N.Code == Op::Block && is_contained(N.Children, At.Statement)) {
      D->Cause =
          (At.span().File + ":" + Twine(N[0].Where.Begin) + " block").str();
      D->AsNote = "so does this one";
    }
  });
  D->Declares = freshName("no_grad", At);
  D.fix(
      insertBefore(At.Statement, "const " + qualified(names::NoGradGuard, At) +
                                     " " + D->Declares + ";"),
      "run it under a 'NoGradGuard', which also covers the rest of its scope");
  Spot Rest{D->At.File, D->At.Begin + 1, D->At.Begin + 1};
  ir::walk(*At.In->Decl, [&](const Node &N) {
    if (N.Where.File == Rest.File)
      Rest.End = std::max(Rest.End, N.Where.Begin);
  });
  D->Alternatives.push_back({Rest, "", {}, InBlock.str()});
  return D;
}

class IdlePasses {
public:
  explicit IdlePasses(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Forwarded +=
        [this](const Call &C, const ForwardPass &P) { forwarded(C, P); };
    W.OnLibrary.Differentiating +=
        [this](const Call &, Action, const BackwardPass *) {
          LastBackward = LastTraining = X.tick();
        };
    W.OnLibrary.ModulesLost += [this](const Value &, bool MayTrain) {
      if (MayTrain)
        LastTraining = X.tick();
    };
    W.On.Returned +=
        [this](const Symbol &F, const Value &Result, const Node &At, Id Start) {
          if (X.lastPass() > Start && X.Now.Live)
            returned(F, Result, At, Start);
        };
    W.OnLibrary.OperatorApplied += [this](const Call &C, StringRef Name) {
      // A script that gives scores for classes is no force field.
      if (X.M.has(Name, Trait::Scores) || X.M.has(Name, Trait::Sigmoid))
        if (Pass *P = doubtedSourceOf(C[0]))
          P->MayDifferentiate = false;
    };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::Forward)
        Receiver = memberAt(C.Args[0].Place);
      if (Pass *P = Does == Action::Unwrap ? doubtedSourceOf(C[0]) : nullptr)
        if (!std::exchange(P->Unwrapped, true) && C.At.Type == Kind::Tensor)
          P->MayDifferentiate = false;
    };
    // A member that gets a frozen or compiled script anywhere may hold one in
    // every object, also in those that other runs take for given.
    W.On.Stored += [this](const Store &S) {
      if (S.How == Store::Assigned && X.isFrozen(S.New))
        mayBeFrozen(S.Place);
    };
    W.On.Held += [this](const Holding &By) {
      for (const Activation *A : X.Stack)
        if (By.How != Holding::Carried && By.HolderBorn < A->Start)
          Collectors.insert(A->Start);
    };
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      if (C.At.On == Kind::Function)
        LastTraining = X.tick();
      if (C.At.Code == Op::Havoc && C.Args.size() > 1 &&
          C.Args[0].kind() == Kind::Script)
        mayBeFrozen(C.Args[0].Place);
    };
    W.On.Finished += [this] { finish(); };
  }

private:
  void mayBeFrozen(const Value &Place) {
    if (const StringRef Member = memberAt(Place); !Member.empty())
      W.tag(Member);
  }

  void forwarded(const Call &C, const ForwardPass &P) {
    const bool IsScript = C.At.On == Kind::Script;
    // There is no gradient by labels, and models of images take none.
    const bool MayDifferentiate =
        IsScript && any_of(C.tensors(), [](const Value &Input) {
          const Tensor &T = tensorOf(Input);
          return !isIntegral(T.Type) && T.last().size() < 4;
        });
    const bool Continues = any_of(C.tensors(), [&](const Value &Input) {
      const Graph Has = tensorOf(Input).Attachment;
      return Has == Graph::Attached || (Has == Graph::Leaf && IsScript);
    });
    // One pass through a new module is a smoke test, where a graph does no
    // harm.
    const bool IsTrial = all_of(X.Loops, std::mem_fn(&Loop::IsCalls)) &&
                         P.Module > std::max(X.CallStart, LastBackward) &&
                         !P.InEval && X.built(P.Module) &&
                         !X.built(P.Module)->Loaded;
    Passes.push_back(
        {&P, X.answers() && !Continues && !IsTrial && !isChore(X, C), false,
         IsScript, MayDifferentiate, false, IsScript ? Receiver : ""});
  }

  /// The last pass, if it may differentiate and `V` comes from it.
  Pass *doubtedSourceOf(const Value &V) {
    if (!V.as<Tensor>() || Passes.empty() || !Passes.back().MayDifferentiate)
      return nullptr;
    const ForwardPass &Last = *Passes.back().Of;
    bool Found = false;
    X.Histories.traverse(tensorOf(V).History, [&](const GraphNode &N) {
      Found |= N.Index >= Last.First && N.Index < Last.Last;
      return N.Born > Last.Born;
    });
    return Found ? &Passes.back() : nullptr;
  }

  void returned(const Symbol &F, const Value &Result, const Node &At,
                Id Start) {
    SmallVector<GraphNode *> From;
    X.forEachTensor(Result,
                    [&](const Tensor &T) { From.push_back(T.History); });
    SmallVector<size_t> Reached;
    X.Histories.traverse(From, [&](const GraphNode &N) {
      if (N.Born > Start)
        Reached.push_back(N.Index);
      return N.Born > Start;
    });
    sort(Reached);
    const auto Inside = make_range(
        partition_point(Passes,
                        [&](const Pass &P) { return P.Of->Born < Start; }),
        Passes.end());
    // A guard around a call that also trains would make it throw.
    const bool MayGuard = At.Code != Op::Function && LastBackward < Start;
    for (Pass &P : Inside) {
      P.Ends.try_emplace(&F, X.Histories.size());
      P.TrainsLater |= P.Of->At.In == &F && LastTraining > P.Of->Born;
      if (const auto *It = lower_bound(Reached, P.Of->First);
          It == Reached.end() || *It >= P.Of->Last) {
        // A graph that the call piles up somewhere is torch-retained-graph's.
        if (!std::exchange(P.Ended, true) && MayGuard && LastTraining < Start &&
            Collectors.upper_bound(Start) == Collectors.end())
          P.Callers.push_back(
              {X.site(At), Inside.begin()->Of->First, X.Histories.size()});
        continue;
      }
      if (Machine::isOpen(F))
        W.excuse(P.Callers.empty() ? P.Of->At : P.Callers.back().At);
      if (MayGuard)
        P.Callers.push_back({X.site(At)});
    }
  }

  /// Whether a caller may differentiate any of these nodes.
  bool isGraphNeeded(size_t First, size_t Last) const {
    const size_t *Next = llvm::lower_bound(Needed, First);
    return Next != Needed.end() && *Next < Last;
  }

  void finish() {
    for (size_t N = 0; !Passes.empty() && N < X.Histories.size(); ++N)
      if (const Graphs::Usage Use = X.Histories.usage(N, N + 1);
          Use.Differentiated || Use.Leaked)
        Needed.push_back(N);
    DenseSet<std::tuple<const Node *, const Node *, unsigned>> Reported;
    for (const Pass &P : Passes) {
      const Graphs::Usage Use = X.Histories.usage(P.Of->First, P.Of->Last);
      Site Inner;
      const Level Own{P.Of->At};
      const bool IsPassedOn =
          any_of(P.Callers, [](const Level &L) { return !L.Last; });
      for (const auto &[At, First, Last] :
           concat<const Level>(ArrayRef(Own), P.Callers)) {
        const bool Trains =
            P.TrainsLater ||
            ((IsPassedOn || Last) && LastTraining > P.Of->Born) ||
            (P.Ends.count(At.In) &&
             isGraphNeeded(P.Of->Last, P.Ends.at(At.In)));
        if (Use.Differentiated || Use.Leaked) {
          W.excuse(At);
        } else if (Use.Begins && P.Counts && !P.MayDifferentiate &&
                   !isTestCode(At) && !isGraphNeeded(First, Last) &&
                   Reported.insert({At.At, Inner.At, Trains}).second) {
          Draft D = describe(At, Inner, P.IsScript, Trains);
          D->Unless = P.Member;
          D->Rank = Trains;
          W.report(D);
        }
        Inner = At;
      }
    }
  }

  Watch &W;
  const Machine &X;
  std::vector<Pass> Passes;
  /// The numbers of the nodes that are or may be differentiated, once known.
  SmallVector<size_t, 0> Needed;
  /// The starts of the calls that added a graph to a holder outside them.
  std::set<Id> Collectors;
  /// The member whose `forward` was last called.
  StringRef Receiver;
  /// When code that may need a graph last ran.
  Id LastTraining = 0;
  Id LastBackward = 0;
};

} // namespace

void missingNoGrad(Watch &W) { W.keep<IdlePasses>(W); }

} // namespace torchtidy::checks
