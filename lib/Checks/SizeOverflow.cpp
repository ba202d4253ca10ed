//===- SizeOverflow.cpp - torch-size-overflow -----------------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void sizeOverflow(Context &C) {
  for (const auto *F : C.Seen.NarrowedCounts.standing()) {
    Draft D(F->At, nullptr,
            "this element count is narrowed to 32 bits, and overflows for a "
            "tensor of 2^31 elements");
    C.report(D.note(F->Effect, "it is used here")
                 .fix({}, false, "use 'int64_t', or check the range first"));
  }
}

} // namespace torchtidy::checks
