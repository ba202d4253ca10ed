//===- DanglingBlob.cpp - torch-dangling-blob -----------------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void danglingBlob(Context &C) {
  for (const auto *F : C.Seen.DanglingBlobs.standing()) {
    static constexpr const char *Fates[] = {"destroyed", "reallocated",
                                            "freed"};
    const std::string Buffer = quoted(F->Buffer, "its buffer");
    Draft D(F->At, F->Value,
            quoted(nameOf(F->Value), "this tensor") + " points into " + Buffer +
                ", which is " + Fates[F->How] +
                (F->Returned ? " on return"
                 : F->Value  ? " while the tensor is kept"
                             : " by now"));
    D.about(nameOf(F->Value)).origin(F->Wrapped);
    D.note(F->Wrapped, "'from_blob' wraps the buffer here, without copying it");
    D.note(F->Ended, F->How == analysis::DanglingBlob::Destroyed
                         ? Buffer + " lasts only until the end of this scope"
                         : Buffer + " is " + Fates[F->How] + " here");
    D.note(F->Used, "the tensor is used here");
    const bool AtValue =
        F->Value && F->At.Statement->Where.contains(F->Value->Where);
    C.report(D.fix(
        C.ifShared(*F, appendCall(AtValue ? F->Value : F->Wrapped.At,
                                  names::CallClone)),
        AtValue && F->Returned &&
            C.permits(ir::Rewrite::Rescue, F->Value, F->At),
        "clone it; later writes to the buffer then no longer show in it"));
  }
}

} // namespace torchtidy::checks
