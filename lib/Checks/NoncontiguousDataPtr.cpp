//===- NoncontiguousDataPtr.cpp - torch-noncontiguous-data-ptr ------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void noncontiguousDataPtr(Context &C) {
  for (const auto *F : C.Seen.StridedReads.standing()) {
    Draft D(F->At, nullptr,
            quoted(nameOf(F->Value), "this tensor") +
                " is not contiguous but is read as flat memory, which gives "
                "the wrong elements");
    D.about(nameOf(F->Value))
        .note(F->Cause, "it becomes strided here")
        .note(F->Effect, "the pointer is used here");
    C.report(D.fix(
        {}, false,
        "keep the result of 'contiguous()' in a variable, and read that"));
  }
}

} // namespace torchtidy::checks
