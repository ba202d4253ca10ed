//===- MissingDeviceGuard.cpp - torch-missing-device-guard ----------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

static bool isTensorParameter(const Node *N) {
  return N->Code == Op::Param && N->Type == Kind::Tensor;
}

static std::vector<Edit> addGuard(const Symbol &Entry) {
  const Node &Decl = *Entry.Decl;
  const auto *Tensor = find_if(Decl.Children, [](const Node *N) {
    return isTensorParameter(N) && !N->Text.empty();
  });
  if (Tensor == Decl.Children.end())
    return {};
  return withInclude(
      insertFirst(Entry, "const " + names::DeviceGuard.Text + " " +
                             freshName("device_guard", {&Decl, &Decl, &Entry}) +
                             "(" + names::DeviceOf + "(" + (*Tensor)->Text +
                             "));"),
      Entry, names::DeviceGuard.Header);
}

static void examine(Watch &W, const Call &C) {
  const Machine &X = W.X;
  const auto *Early = X.Now.DeviceSet ? C.Args[3].Val.as<Queue>() : nullptr;
  if ((X.Now.DeviceSet || X.CallerMissed) && !Early)
    return;
  // The innermost caller that takes tensors, and its call towards the launch.
  const Symbol *Entry = nullptr;
  Site Outer;
  bool Visible = false;
  for (const Activation *A : X.Stack) {
    const Symbol &F = *A->Function;
    // Autograd's engine sets the gradient's device.
    if (F.is(ir::OfAutograd) && F.Decl->Label == names::Backward)
      return;
    if (any_of(F.Decl->Children, isTensorParameter)) {
      Entry = &F;
      Outer = {};
      Visible |= !F.is(ir::Internal | ir::Private) || A == X.Stack.front();
    } else if (!Outer && !F.is(ir::Lambda)) {
      Outer = A->CalledAt;
    }
  }
  if (!Visible)
    return;
  // A launcher that knows nothing of tensors leaves it to each caller.
  const bool AtCaller = static_cast<bool>(Outer);
  Draft D(AtCaller ? Outer : X.site(C.At), nullptr,
          "'" + Entry->Decl->Label + "' " +
              (Early ? "takes its stream before it sets the device"
                     : "does not set the device before this launch") +
              ", so the kernel may run on another GPU than its tensors'");
  D.note(Early ? Early->At : Site(),
         "this is the stream of the device that was current before")
      .note(AtCaller ? X.site(C.At) : Site(),
            quoted(C.At.Text, "the kernel") + " is launched here");
  if (AtCaller)
    D.alsoAt(X.site(C.At), nullptr);
  shareCause(D, *Entry, C);
  W.report(
      D.fix(Early ? std::vector<Edit>() : addGuard(*Entry),
            "first set the device to that of a tensor which the kernel uses"));
}

void missingDeviceGuard(Watch &W) {
  onLaunch(W, [&W](const Call &C) { examine(W, C); });
}

} // namespace torchtidy::checks
