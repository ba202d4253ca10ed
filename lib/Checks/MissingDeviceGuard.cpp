//===- MissingDeviceGuard.cpp - torch-missing-device-guard ----------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void missingDeviceGuard(Context &C) {
  for (const auto *F : C.Seen.UnguardedLaunches.standing()) {
    const ir::Node &Entry = *F->Entry->Decl;
    Draft D(F->At, nullptr,
            "'" + Entry.Label + "' " +
                (F->Cause ? "takes its stream before it sets the device"
                          : "does not set the device before this launch") +
                ", so the kernel may run on another GPU than its tensors'");
    D.note(F->Cause, "this is the stream of the device that was current before")
        .note(F->Effect, quoted(F->Name, "the kernel") + " is launched here");
    const auto *Tensor = find_if(Entry.Children, [](const ir::Node *N) {
      return N->Code == ir::Op::Param && N->Type == Kind::Tensor &&
             !N->Text.empty();
    });
    std::vector<Edit> Fix;
    if (Tensor != Entry.Children.end() && !F->Cause)
      Fix = insertFirst(
          *F->Entry, "const " + names::DeviceGuard.Text + " " +
                         C.freshName("device_guard", {&Entry, &Entry, F->Entry},
                                     /*PerLine=*/false) +
                         "(" + names::DeviceOf + "(" + (*Tensor)->Text + "));");
    C.report(D.fix(
        withInclude(Fix, *F->Entry, names::DeviceGuard.Header), false,
        "first set the device to that of a tensor which the kernel uses"));
  }
}

} // namespace torchtidy::checks
