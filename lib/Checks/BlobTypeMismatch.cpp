//===- BlobTypeMismatch.cpp - torch-blob-type-mismatch --------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void blobTypeMismatch(Context &C) {
  for (const auto *F : C.Seen.BlobTypes.standing()) {
    if (F->Nested) {
      Draft D(F->At, nullptr,
              "this buffer holds vectors, so 'from_blob' reads their pointers "
              "as numbers");
      C.report(D.fix({}, false, "copy the rows into one flat vector first"));
      continue;
    }
    Draft D(F->At, nullptr,
            "'from_blob' reads a buffer of " + dtypeName(F->Given) + " as " +
                dtypeName(F->Wanted) + ", so the values are garbage");
    D.noteDType(F->GivenFrom, "the buffer", F->Given);
    const ir::Node &Call = *F->At.At;
    std::vector<Edit> Fix;
    if (Call.is(ir::Editable) && Call.Children.back()->is(ir::Implicit))
      Fix = replace(Call, Call.Where.End - 1, Call.Where.End - 1,
                    ", " + constantFor(F->Given, F->At));
    C.report(D.fix(C.ifShared(*F, Fix), false,
                   "wrap it as " + dtypeName(F->Given) +
                       ", and convert afterwards if need be"));
  }
}

} // namespace torchtidy::checks
