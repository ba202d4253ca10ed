//===- SyncInLoop.cpp - torch-sync-in-loop --------------------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void syncInLoop(Context &C) {
  for (const auto *F : C.Seen.ElementSyncs.standing()) {
    Draft D(F->At, nullptr,
            "'" + F->Name + "' waits for the device once for each element" +
                (F->AtRunTime ? ", if the chosen device is a GPU" : ""));
    C.report(D.note(F->Cause, "the tensor is on the device from here")
                 .fix({}, false,
                      "copy the whole tensor with 'cpu()' before the loop"));
  }
}

} // namespace torchtidy::checks
