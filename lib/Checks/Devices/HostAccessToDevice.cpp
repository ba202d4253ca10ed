//===- HostAccessToDevice.cpp - torch-host-access-to-device ---------------===//

#include "Checks/Pointers/Uses.h"

using namespace llvm;

namespace torchtidy::checks {

static StringRef when(Device Place) {
  return Place == Device::Either ? " if the chosen device is a GPU" : "";
}

static void examineBlob(Watch &W, const Call &C, const Tensor &T) {
  const auto *P = C.Args[0].Val.as<Pointer>();
  const bool OnHost =
      P && !P->Unowned &&
      (C.Args[0].At->On == Kind::List ||
       (P->Holds.as<Record>() && P->Holds.as<Record>()->Is == Kind::Image) ||
       all_of(P->Targets, [](const Address &A) {
         return A.Base->Life != Object::Outside;
       }));
  if (OnHost && W.X.answersForValues() && W.X.mayBeAccelerator(T.Place))
    W.report(Draft(W.X.site(C.At), nullptr,
                   "'from_blob' does not copy, so it takes this host buffer "
                   "for device memory and fails" +
                       when(T.Place))
                 .advise("wrap it on the CPU, then move it with 'to'"));
}

void hostAccessToDevice(Watch &W) {
  // Whether each pointer into device memory was taken behind a flag.
  auto &Taken = W.keep<DenseMap<const Exposure *, bool>>();
  W.OnLibrary.Exposed += [&](const Call &, const Exposure &E) {
    if (E.IsData && E.Of.Place > Device::Host && W.X.answers())
      Taken[&E] = W.X.flags();
  };
  onPointerUse(W, [&](const PointerUse &Use) {
    const Exposure &E = *Use.Data.Sources[0];
    // The program may have tested the device after it took the pointer.
    if (!Use.OnHost || Use.Data.Sources.size() > 1 || !Taken.contains(&E) ||
        !W.X.mayBeAccelerator(E.Of.Place) || W.X.flags() > Taken[&E])
      return;
    W.report(Draft(E.At, nullptr,
                   "the host reads device memory of " +
                       quoted(nameOf(E.Receiver), "this tensor") +
                       " through '" + E.At.At->Name + "', which crashes" +
                       when(E.Of.Place))
                 .about(nameOf(E.Receiver))
                 .note(E.Of.PlaceFrom, "the tensor is on the device from here")
                 .note(Use.At, "the host reads or writes it here")
                 .advise("copy it into a variable with 'cpu()' first"));
  });
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &T, Marks &) {
    if (wrapsBuffer(P))
      examineBlob(W, P.By, T);
  };
}

} // namespace torchtidy::checks
