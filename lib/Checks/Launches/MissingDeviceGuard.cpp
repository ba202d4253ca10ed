//===- MissingDeviceGuard.cpp - torch-missing-device-guard ----------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// Whether that property of some parameter is `Tensor`.
bool takes(const Symbol &F, Kind Node::*Property) {
  return any_of(F.Decl->Children, [&](const Node *N) {
    return N->Code == Op::Param && N->*Property == Kind::Tensor;
  });
}

/// The code has compared the current device with another, and so sees to it.
struct Verified : Mark {};

class Guards {
public:
  explicit Guards(Watch &W) : W(W), X(W.X) {
    onLaunch(W, [this](const Call &C) {
      examine(C, X.Now.DeviceSet ? C.Args[3].Val.as<Queue>() : nullptr);
    });
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action>) { useHandle(C); };
    W.On.UnknownCall += [this](const Call &C, const Value &) { useHandle(C); };
    W.OnLibrary.DeviceChosen += [this](const Call &) { Chosen = X.tick(); };
    W.OnLibrary.Answered +=
        [this](const Call &C, std::optional<Action> Does, const Value &Result) {
          if (Does != Action::CurrentDevice)
            return;
          const Value Card = C[0].as<Pointer>() ? X.read(C[0]) : Result;
          if (Card.as<Number>())
            Current.push_back(*Card.as<Number>());
        };
    W.On.Compared += [this](const Number &A, const Number &B) {
      if (!A.constant() && !B.constant() &&
          is_contained(Current, A) != is_contained(Current, B))
        this->W.path().add(this->W.mark<Verified>(Mark::Newest));
    };
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &T, Marks &) {
      if (!P.Inputs.empty() && tensorOf(P.Inputs[0]).Place == T.Place &&
          tensorOf(P.Inputs[0]).Handles.size() == 1)
        MadeFrom[T.Identity] = tensorOf(P.Inputs[0]).Handles[0];
    };
  }

private:
  bool comesFrom(const Tensor &T, const Tensor &Source) const {
    for (Id Handle : T.Handles)
      for (; Handle; Handle = MadeFrom.lookup(Handle))
        if (is_contained(Source.Handles, Handle))
          return true;
    return false;
  }

  /// The parameter that is on the device of the tensors which `Work` gets.
  const Node *onDevice(const Activation &Entry, const Call &Work) const {
    const SmallVector<const Exposure *> Given = pointersIn(X, Work);
    SmallVector<const Node *> Tensors;
    const Node *Tested = nullptr;
    for (const auto [Param, Arg] :
         zip(Entry.Function->Decl->Children, Entry.Args)) {
      const Value Known = X.refine(Arg.Val);
      const auto *T = Known.as<Tensor>();
      if (!T || Param->Type != Kind::Tensor || Param->Text.empty() ||
          T->Place == Device::Host)
        continue;
      if (any_of(Given,
                 [&](const Exposure *E) { return comesFrom(E->Of, *T); }))
        return Param;
      if (!Tested && T->Place == Device::Accelerator)
        Tested = Param;
      Tensors.push_back(Param);
    }
    // The kernel's tensors are new ones, or their pointers were not followed.
    const bool ChoseAnother = any_of(Given, [](const Exposure *E) {
      return E->Of.Place != Device::Unknown;
    });
    return Tested || ChoseAnother || Tensors.size() != 1 ? Tested : Tensors[0];
  }

  /// Whether the tensors that `Work` gets were put on a GPU by name, which
  /// means the current one, and no argument is known to be on any.
  bool isOnCurrentDevice(const Activation &Entry, const Call &Work) const {
    const SmallVector<const Exposure *> Given = pointersIn(X, Work);
    for (const Operand &Arg : Entry.Args)
      if (const Value Known = X.refine(Arg.Val);
          Known.as<Tensor>() && tensorOf(Known).Place > Device::Host)
        return false;
    return !Given.empty() && all_of(Given, [&](const Exposure *E) {
      return E->Of.Place == Device::Accelerator && E->Of.PlaceFrom &&
             E->Of.storage() && E->Of.Born > X.CallStart;
    }) && takes(*Entry.Function, &Node::Type);
  }

  void addGuard(Draft &D, const Activation &Entry, const Call &Work) const {
    const Symbol &F = *Entry.Function;
    std::vector<Edit> Fix;
    if (const Node *Param = onDevice(Entry, Work)) {
      const names::CudaSpelling &Names =
          Param->is(ir::Stable) ? names::StableCuda : names::ATenCuda;
      const auto [Open, Close] = Names.DeviceOf.split('$');
      D->Declares = freshName("device_guard", {F.Decl, F.Decl, &F});
      Fix = withInclude(insertFirst(F, "const " + Names.DeviceGuard.Text + " " +
                                           D->Declares + "(" + Open +
                                           Param->Text + Close + ");"),
                        F, Names.DeviceGuard.Header);
    }
    D.fix(Fix, Advice);
  }

  /// A call of cuBLAS or its kin launches on the device of its handle.
  void useHandle(const Call &C) {
    // A function that is declared from its use is an object.
    const Value First = C[C.At.Code == Op::Library && C.Name == "operator()"];
    const auto *Handle = First.as<Queue>();
    if (!Handle || !X.answers() ||
        X.M.action(Kind::Void, Handle->At.At->Name) != Action::CurrentHandle)
      return;
    if (X.Now.DeviceSet && Chosen > X.CallStart)
      W.report(Draft(Handle->At, nullptr,
                     "this handle is taken before the device is set, so it "
                     "may belong to another GPU than the tensors'")
                   .note(X.site(C.At), "it is used here")
                   .advise("take it after the device is set"));
    else if (!pointersIn(X, C).empty())
      examine(C, nullptr);
  }

  /// `Early` is the stream, if it was taken before the device was set.
  void examine(const Call &C, const Queue *Early) {
    const Verified *Test = W.path().find<Verified>();
    if ((X.Now.DeviceSet || X.CallerMissed ||
         (Test && Test->Born > X.CallStart)) &&
        !Early)
      return;
    // The innermost caller that takes a tensor, or else a list or the like with
    // some, and its call towards the launch.
    const Activation *Entry = nullptr;
    Site Outer;
    bool Visible = false;
    for (const Activation *A : X.Stack) {
      const Symbol &F = *A->Function;
      // Autograd's engine sets the gradient's device.
      if (isBackward(F))
        return;
      if (takes(F, &Node::Type) ||
          (takes(F, &Node::On) &&
           !(Entry && takes(*Entry->Function, &Node::Type)))) {
        Entry = A;
        Outer = {};
        Visible |= !F.is(ir::Internal | ir::Private) || A == X.Stack.front();
      } else if (!Outer && !F.is(ir::Lambda)) {
        Outer = A->CalledAt;
      }
    }
    if (!Visible || (!Early && isOnCurrentDevice(*Entry, C)))
      return;
    // A launcher that knows nothing of tensors leaves it to each caller.
    const bool AtCaller = static_cast<bool>(Outer);
    Draft D(AtCaller ? Outer : X.site(C.At), nullptr,
            "'" + Entry->Function->Decl->Label + "' " +
                (Early ? "takes its stream before it sets the device"
                       : "does not set the device before this launch") +
                ", so the kernel may run on another GPU than its tensors'");
    D.note(Early ? Early->At : Site(),
           "this is the stream of the device that was current before")
        .note(AtCaller ? X.site(C.At) : Site(),
              quoted(C.At.Text, "the kernel") + " is launched here");
    if (AtCaller)
      D.alsoAt(X.site(C.At), nullptr);
    shareCause(D, *Entry->Function, C);
    if (Early)
      D.advise(Advice);
    else
      addGuard(D, *Entry, C);
    W.report(D);
  }

  static constexpr StringLiteral Advice =
      "first set the device to that of a tensor which the kernel uses";

  Watch &W;
  const Machine &X;
  /// When a guard or a call last set the device.
  Id Chosen = 0;
  /// The answers that the code got when it asked for the current device.
  SmallVector<Number> Current;
  /// From the result of an operator to its operand on the same device.
  DenseMap<Id, Id> MadeFrom;
};

} // namespace

void missingDeviceGuard(Watch &W) { W.keep<Guards>(W); }

} // namespace torchtidy::checks
