//===- UntrainableParameter.cpp - torch-untrainable-parameter -------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// It is computed from a leaf, whose gradient it does not get.
struct FromLeaf : Mark {
  Site At;
  StringRef Name;
  /// On the CPU it may be the leaf itself.
  bool OnlyIfMoved = false;
  /// The leaf's handles.
  IdSet Leaf;
};

/// A tensor that needs no gradient, in the hands of an optimizer.
struct Idle {
  IdSet Handles;
  Draft Lead;
  /// Null if it was put into a group that exists.
  const Optimizer *In = nullptr;
  bool Stepped = false;
};

class Parameters {
public:
  explicit Parameters(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &T,
                                   Marks &Tags) { produced(P, T, Tags); };
    W.OnLibrary.OptimizerMade += [this](const Call &C, const Optimizer &By) {
      for (const Value &Given : C.leading(1).tensors())
        optimised(Given, X.site(C.At), &By);
    };
    W.On.Stored += [this](const Store &S) {
      const Address *At = onlyTarget(S.Place);
      if (At && S.New.as<Tensor>() &&
          is_contained(At->Path, Key::field(OptimisedTensors)))
        optimised(S.New, X.site(S.At), nullptr);
    };
    W.OnLibrary.Registered += [this](Id, const Value &Child) {
      if (Child.as<Tensor>() && tensorOf(Child).Attachment == Graph::Leaf)
        reportComputed(tensorOf(Child), X.site(*X.Statement),
                       "it is registered as a parameter here");
    };
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action> Does) { called(C, Does); };
    W.OnLibrary.Differentiating +=
        [this](const Call &C, Action, const BackwardPass *) {
          LastPass = X.tick();
          Consulted.clear();
          X.forEachTensor(C.named(parameters::Inputs),
                          [&](const Tensor &T) { unite(Exempt, T.Handles); });
        };
    W.On.Escaped += [this](const Tensor &T) {
      if (T.Tags.find<FromLeaf>() || !Idlers.empty())
        unite(Exempt, T.Handles);
    };
    W.OnLibrary.Stepped += [this](const Call &, const Optimizer &By) {
      for (Idle &One : Idlers)
        One.Stepped |= One.In == &By;
    };
    W.On.Used += [this](const Value &V, const ir::Node &At, ArrayRef<Operand>) {
      if (V.as<Tensor>() &&
          std::exchange(MayBePrinted, nullptr) == X.Statement &&
          At.Type == Kind::Stream)
        Misread.pop_back();
    };
    W.On.Finished += [this] {
      for (Draft &D : Misread)
        this->W.report(D);
      for (Idle &One : Idlers)
        if ((One.Stepped || !One.In) && !intersects(One.Handles, Exempt))
          this->W.report(One.Lead);
    };
  }

private:
  void produced(const Product &P, const Tensor &T, Marks &Tags) {
    if (T.Attachment != Graph::Attached || !P.Rules || P.Inputs.empty())
      return;
    const Tensor &From = tensorOf(P.Inputs[0]);
    if (From.Attachment != Graph::Leaf)
      return P.Inputs.size() == 1 ? Tags.copy<FromLeaf>(From.Tags) : void();
    // These give the leaf itself unless they have to copy it.
    const bool MayStay =
        P.Aliases != Tri::No && P.Rules->Shape == ShapeRule::Same;
    if (MayStay && (From.Place != Device::Host || !X.mayBeAccelerator(T.Place)))
      return;
    auto *New = W.mark<FromLeaf>();
    New->At = X.site(P.By.At);
    New->Name = P.By.Name;
    New->OnlyIfMoved = MayStay;
    New->Leaf = From.Handles;
    Tags.add(New);
  }

  static Draft describe(const FromLeaf &Made, const Site &Use, StringRef Note) {
    Draft D(Made.At, nullptr,
            Twine(Made.OnlyIfMoved ? "off the CPU, " : "") + "the result of '" +
                Made.Name +
                "' is no leaf, so it gets no gradient and cannot be trained");
    D.note(Use, Note).advise("ask for the gradient last, with "
                             "'requires_grad_()' on the finished tensor");
    return D;
  }

  void reportComputed(const Tensor &T, const Site &Use, StringRef Note) {
    if (const FromLeaf *Made = T.Tags.find<FromLeaf>(); Made && X.answers())
      W.report(describe(*Made, Use, Note));
  }

  /// Code that reads the leaf's own gradient, and only prints this one, does
  /// not take the one tensor for the other.
  void readComputed(const Tensor &T, const Site &At) {
    const FromLeaf *Made = T.Tags.find<FromLeaf>();
    if (!Made || !X.answers())
      return;
    Misread.push_back(describe(*Made, At, "its gradient is read here"));
    MayBePrinted = intersects(Made->Leaf, Consulted) ? At.Statement : nullptr;
  }

  /// A frozen parameter is one by choice.
  bool isPlain(const Tensor &T) const {
    return T.Attachment == Graph::None && !T.Registered && T.Identity &&
           T.storage() && !intersects(T.Handles, Exempt) && X.answers();
  }

  void optimised(const Value &Given, const Site &At, const Optimizer *By) {
    const Tensor &T = tensorOf(Given);
    if (T.Attachment == Graph::Attached)
      reportComputed(T, At, "an optimizer gets it here");
    // A test of an optimizer may need only something to give it.
    if (!isPlain(T) || isTestCode(At))
      return;
    Draft D(At, Given.From,
            quoted(nameOf(Given.From), "this tensor") +
                " needs no gradient, so the optimizer never changes it");
    D.about(nameOf(Given.From))
        .note(T.storage()->At, "it is made here")
        .advise("call 'requires_grad_()' on it");
    Idlers.push_back({T.Handles, std::move(D), By});
  }

  void called(const Call &C, std::optional<Action> Does) {
    if (!C[0].as<Tensor>())
      return;
    const Tensor &T = tensorOf(C.Args[0].Val);
    if (is_contained({Action::SetRequiresGrad, Action::ChangeGrad,
                      Action::InspectGrad, Action::DetachInPlace},
                     Does) &&
        !(Does == Action::SetRequiresGrad && T.Attachment == Graph::Attached))
      unite(Exempt, T.Handles);
    // Code that asks whether there is a gradient does not count on one.
    if (Does == Action::IsDefined && T.IsGradient)
      W.excuse(X.site(*C.Args[0].At));
    if (Does == Action::ReadGrad && T.Attachment == Graph::Leaf)
      unite(Consulted, T.Handles);
    if (Does != Action::ReadGrad || LastPass < T.Born ||
        intersects(T.Handles, Exempt))
      return;
    if (T.Attachment == Graph::Attached)
      readComputed(T, X.site(C.At));
    else if (isPlain(T) && !X.isConditional(LastPass))
      W.report(Draft(X.site(C.At), nullptr,
                     quoted(nameOf(C.Args[0].At), "this tensor") +
                         " needs no gradient, so 'grad()' gives an undefined "
                         "tensor")
                   .about(nameOf(C.Args[0].At))
                   .note(T.storage()->At, "it is made here")
                   .advise("call 'requires_grad_()' on it before it is used"));
  }

  Watch &W;
  const Machine &X;
  std::vector<Idle> Idlers;
  /// The handles whose gradients the program sees to, or may.
  IdSet Exempt;
  Id LastPass = 0;
  /// The leaves whose gradients have been read since then.
  IdSet Consulted;
  std::vector<Draft> Misread;
  /// The statement of the last of those, if printing there would excuse it.
  const ir::Node *MayBePrinted = nullptr;
};

} // namespace

void untrainableParameter(Watch &W) { W.keep<Parameters>(W); }

} // namespace torchtidy::checks
