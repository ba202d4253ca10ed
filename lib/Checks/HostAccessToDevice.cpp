//===- HostAccessToDevice.cpp - torch-host-access-to-device ---------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void hostAccessToDevice(Context &C) {
  const auto When = [](bool AtRunTime) {
    return AtRunTime ? " if the chosen device is a GPU" : "";
  };
  for (const auto *F : C.Seen.HostReads.standing()) {
    Draft D(F->At, nullptr,
            "the host reads device memory of " +
                quoted(nameOf(F->Value), "this tensor") + " through '" +
                F->Name + "', which crashes" + When(F->AtRunTime));
    D.about(nameOf(F->Value))
        .note(F->Cause, "the tensor is on the device from here")
        .note(F->Effect, "the host reads or writes it here");
    C.report(D.fix({}, false, "copy it into a variable with 'cpu()' first"));
  }
  for (const auto *F : C.Seen.HostBlobs.standing()) {
    Draft D(F->At, nullptr,
            Twine("'from_blob' does not copy, so it takes this host buffer for "
                  "device memory and fails") +
                When(F->AtRunTime));
    C.report(D.fix({}, false, "wrap it on the CPU, then move it with 'to'"));
  }
}

} // namespace torchtidy::checks
