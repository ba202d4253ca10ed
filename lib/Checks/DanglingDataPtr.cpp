//===- DanglingDataPtr.cpp - torch-dangling-data-ptr ----------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void danglingDataPtr(Context &C) {
  for (const auto *F : C.Seen.DanglingPointers.standing()) {
    const StringRef Name = nameOf(F->Value);
    Draft D(F->At, nullptr,
            "the result of '" + F->Name + "' outlives " +
                quoted(Name, "the temporary tensor") + " that it points into");
    D.about(Name)
        .note(F->Cause, "the tensor is made here")
        .note(F->Effect, "it is used here, when no tensor holds that memory");
    C.report(D.fix(
        {}, false,
        F->At.At->Type == Kind::List
            ? "copy it with 'vec()'"
            : "keep the tensor in a variable for as long as this is used"));
  }
}

} // namespace torchtidy::checks
