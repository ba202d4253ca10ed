//===- DeviceMismatch.cpp - torch-device-mismatch -------------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void deviceMismatch(Context &C) {
  for (const auto *F : C.Seen.MixedDevices.standing()) {
    const StringRef Name = nameOf(F->Value);
    Draft D(F->At, F->Value,
            "'" + F->Name + "' gets " +
                (Name.empty() ? "one tensor" : quoted(Name, "")) +
                " on the CPU and another on " +
                (F->AtRunTime
                     ? "the chosen device, so it throws if that is a GPU"
                     : "the GPU, so it throws"));
    C.report(D.about(Name)
                 .note(F->Cause, "one goes to the device here")
                 .note(F->Effect, "the other is on the CPU from here"));
  }
}

} // namespace torchtidy::checks
