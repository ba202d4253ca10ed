//===- InplaceBreaksAutograd.cpp - torch-inplace-breaks-autograd ----------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// A view, which shares the version counter of the tensor `Root`.
struct ViewOf : Mark {
  Id Root = 0;
  bool OfLeaf = false;
  /// The modules of that leaf.
  IdSet Owners;
};

/// It was made under an inference guard.
struct Inferred : Mark {
  Site At;
};

/// An operation needs a tensor, or a module's weight, for its backward pass.
struct Saved {
  const GraphNode *By = nullptr;
  StringRef Name;
};

/// That tensor has been written to since. The subject is the node's birth.
struct Spoiled : Mark {
  Saved What;
  Site At;
  StringRef Variable;
  bool ByOptimizer = false;
};

/// Zero if the handle may be any of several tensors.
Id rootOf(const Tensor &T) {
  if (!T.Identity || T.MayBeCopy || T.Bases.size() != 1)
    return 0;
  return T.Tags.find<ViewOf>() ? T.Tags.find<ViewOf>()->Root : T.Identity;
}

class Writes {
public:
  explicit Writes(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &T, Marks &Tags) {
          mark(P, Tags);
          if (T.Attachment == Graph::Attached && T.History &&
              T.History->At.At == &P.By.At && !P.Inputs.empty())
            save(P, T);
        };
    W.OnLibrary.LayerApplied +=
        [this](const Call &, StringRef, const Value &Module) {
          const Value Options = member(X, Module, parameters::Options);
          const auto *Given = Options.as<Record>();
          PadsByName = Given && any_of(Given->Slots, [](const auto &Slot) {
                         return Slot.second.template as<Text>();
                       });
        };
    W.OnLibrary.Written += [this](const Call &C) { written(C); };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::ReadGrad && C[0].as<Tensor>())
        unite(Learning, tensorOf(C.Args[0].Val).Owners);
    };
    W.OnLibrary.Stepped += [this](const Call &C, const Optimizer &By) {
      // The other optimizers write behind autograd's back.
      if (X.M.has(By.Class, Trait::Stateful))
        for (const Id Module : By.Owners)
          spoil(Module, C, /*ByOptimizer=*/true);
    };
    W.OnLibrary.Differentiating +=
        [this](const Call &C, Action Does, const BackwardPass *Pass) {
          if (Does == Action::Backward && C.named(parameters::Inputs).isEmpty())
            examine(C[0], X.site(C.At), Pass && !Pass->Retains);
        };
    W.On.Returned += [this](const Symbol &, const Value &Result,
                            const ir::Node &, Id) { returned(Result); };
    // A module's `forward` is written to be differentiated.
    W.On.EntryReturned +=
        [this](const Symbol &F, const Value &Result, const Value &) {
          if (isForward(F))
            examine(Result, {}, /*Frees=*/true);
        };
  }

private:
  void mark(const Product &P, Marks &Tags) {
    if (P.Aliases == Tri::No && X.Now.Inference && X.Now.GradMode == Tri::No) {
      auto *New = W.mark<Inferred>(Mark::OnEveryPath);
      New->At = X.site(P.By.At);
      return Tags.add(New);
    }
    if (P.Aliases != Tri::Yes || !P.Rules || !P.Rules->KeepsGraph)
      return;
    const Tensor &From = tensorOf(P.Inputs[0]);
    Tags.copy<Inferred>(From.Tags);
    if (P.Rules->Type == DTypeRule::Convert)
      return;
    if (From.Tags.find<ViewOf>() && From.Identity)
      return Tags.copy<ViewOf>(From.Tags);
    if (From.Attachment != Graph::Leaf && !rootOf(From))
      return;
    auto *New = W.mark<ViewOf>(Mark::OnEveryPath);
    New->Root = rootOf(From);
    New->OfLeaf = From.Attachment == Graph::Leaf;
    New->Owners = From.Owners;
    Tags.add(New);
  }

  void save(const Product &P, const Tensor &T) {
    const auto Keep = [&](Id Root) {
      if (Root)
        Needed[Root].push_back({T.History, P.name()});
    };
    const auto NeedsGradient = [](const Value &V) {
      return tensorOf(V).Attachment >= Graph::Leaf;
    };
    const Tensor &First = tensorOf(P.Inputs[0]);
    if (X.M.has(P.name(), Trait::SavesResult)) {
      Keep(T.Identity);
    } else if (X.M.has(P.name(), Trait::SavesInput)) {
      Keep(rootOf(First));
    } else if (X.M.has(P.name(), Trait::SavesOther) && P.Inputs.size() == 2) {
      // A product with a stack of matrices may copy either operand first.
      if (P.Rules->Shape == ShapeRule::Matmul &&
          tensorOf(P.Inputs[1]).last().size() > 2)
        return;
      for (const size_t Side : {0, 1})
        if (NeedsGradient(P.Inputs[1 - Side]) &&
            tensorOf(P.Inputs[Side]).Contiguous != Tri::No)
          Keep(rootOf(tensorOf(P.Inputs[Side])));
    } else if (P.AsLayer && !P.AsLayer->PairedState &&
               (P.AsLayer->Shape == ShapeRule::Features ||
                P.AsLayer->Shape == ShapeRule::Channels)) {
      if (T.History->Begins && First.Contiguous != Tri::No && !PadsByName)
        Keep(rootOf(First));
      if (NeedsGradient(P.Inputs[0]) && T.History->Begins)
        Keep(P.Module);
    }
  }

  void spoil(Id Root, const Call &C, bool ByOptimizer) {
    for (const Saved &S : Needed.lookup(Root)) {
      if (S.By->Born < X.CallStart || Freed.contains(S.By) ||
          W.path().find<Spoiled>(S.By->Born) ||
          (ByOptimizer && !S.By->Differentiated))
        continue;
      auto *New = W.mark<Spoiled>(Mark::OnEveryPath, S.By->Born);
      New->What = S;
      New->At = X.site(C.At);
      New->Variable = ByOptimizer ? "" : nameOf(C.Args[0].At);
      New->ByOptimizer = ByOptimizer;
      W.path().add(New);
    }
    llvm::erase_if(Needed[Root], [&](const Saved &S) {
      return S.By->Born < X.CallStart || Freed.contains(S.By);
    });
  }

  /// Parameters from elsewhere may be frozen, unless their gradients are read.
  bool isTrainable(const IdSet &Owners) const {
    return !intersects(Owners, X.Now.Frozen) &&
           (intersects(Owners, Learning) ||
            all_of(Owners, [&](Id One) { return X.built(One); }));
  }

  void written(const Call &C) {
    const Tensor &T = tensorOf(C.Args[0].Val);
    // Free functions such as those of `nn::init` hold a guard of their own.
    if (C.At.On != Kind::Tensor)
      return;
    if (rootOf(T) && Needed.contains(rootOf(T)))
      spoil(rootOf(T), C, /*ByOptimizer=*/false);
    if (!X.answers() || !X.answersForValues() || X.Now.Inference)
      return;
    const StringRef Variable = nameOf(C.Args[0].At);
    if (const Inferred *Made = T.Tags.find<Inferred>(); Made && !X.CallerMissed)
      return W.report(
          Draft(X.site(C.At), nullptr,
                quoted(Variable, "this tensor") +
                    " was made in inference mode, so a write to it outside "
                    "that mode throws")
              .about(Variable)
              .note(Made->At, "it is made here")
              .advise("write to a clone, or keep the guard alive until here"));
    const ViewOf *View = T.Tags.find<ViewOf>();
    const bool IsView = View && View->OfLeaf && T.Attachment == Graph::Attached;
    if (X.Now.GradMode == Tri::Yes && !X.InFrozenModule &&
        (IsView || T.Attachment == Graph::Leaf) &&
        isTrainable(IsView ? View->Owners : T.Owners))
      W.report(Draft(X.site(C.At), nullptr,
                     quoted(Variable, "this tensor") + " is " +
                         (IsView ? "a view of " : "") +
                         "a leaf that needs a gradient, so a write to it with "
                         "grad mode on throws")
                   .about(Variable)
                   .advise("write under a 'NoGradGuard', or compute a new "
                           "tensor if the gradient is to flow through"));
  }

  static bool isCertain(const GraphNode &N) {
    return N.Is != GraphNode::Either && !N.Doubtful;
  }

  /// A node that is made after the write exists only on paths with that write.
  void returned(const Value &Result) {
    if (!Result.as<Tensor>() || W.path().all<Spoiled>().empty())
      return;
    GraphNode *Root = tensorOf(Result).History;
    X.Histories.traverse(Root, [&](const GraphNode &N) {
      if (const Spoiled *S = W.path().find<Spoiled>(N.Born);
          S && S->Born < Root->Born)
        Doomed[Root] = S;
      return isCertain(N) && N.Born > X.CallStart;
    });
  }

  void examine(const Value &Roots, const Site &Pass, bool Frees) {
    if (Needed.empty())
      return;
    SmallVector<GraphNode *> From;
    visitTensors(Roots, [&](const Tensor &T, const Value &) {
      From.push_back(T.History);
    });
    if (!Doomed.empty() && X.answers())
      X.Histories.traverse(From, [&](const GraphNode &N) {
        if (const Spoiled *S = Doomed.lookup(&N);
            S && !Freed.contains(S->What.By))
          report(*S, Pass);
        return !N.Doubtful && N.Born > X.CallStart;
      });
    X.Histories.traverse(From, [&](const GraphNode &N) {
      if (!isCertain(N) || N.Born < X.CallStart || Freed.contains(&N))
        return false;
      if (const Spoiled *S = W.path().find<Spoiled>(N.Born); S && X.answers())
        report(*S, Pass);
      if (Frees)
        Freed.insert(&N);
      return true;
    });
    W.path().change<Spoiled>(
        [&](Spoiled &S) { return Freed.contains(S.What.By) ? nullptr : &S; });
  }

  void report(const Spoiled &S, const Site &Pass) {
    W.report(
        Draft(S.At, nullptr,
              (S.ByOptimizer
                   ? "this step changes the weights"
                   : "this writes to " + quoted(S.Variable, "a tensor") + ",") +
                  " which '" + S.What.Name +
                  "' has saved for the backward pass, so that pass throws")
            .about(S.Variable)
            .note(S.What.By->At, "it is saved here")
            .note(Pass, "this pass needs the old values")
            .advise(S.ByOptimizer
                        ? "step after the last pass, or run the forward pass "
                          "again after the step"
                        : "compute a new tensor, or write to a clone"));
  }

  Watch &W;
  const Machine &X;
  /// By the identity of a tensor or a module.
  DenseMap<Id, SmallVector<Saved, 1>> Needed;
  /// A second pass through these is torch-backward-twice's.
  DenseSet<const GraphNode *> Freed;
  /// Results of functions whose backward pass throws.
  DenseMap<const GraphNode *, const Spoiled *> Doomed;
  IdSet Learning;
  /// The running layer has a padding such as `kCircular`, so may save a copy.
  bool PadsByName = false;
};

} // namespace

void inplaceBreaksAutograd(Watch &W) { W.keep<Writes>(W); }

} // namespace torchtidy::checks
