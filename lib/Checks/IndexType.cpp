//===- IndexType.cpp - torch-index-type -----------------------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void indexType(Context &C) {
  for (const auto *F : C.Seen.IndexTypes.standing()) {
    const StringRef Name = nameOf(F->Value);
    Draft D(F->At, F->Value,
            "'" + F->Operation + "' needs " + dtypeName(F->Wanted) +
                " here but " + quoted(Name, "the argument") + " is " +
                dtypeName(F->Given) + ", so it throws");
    D.about(Name).note(F->GivenFrom,
                       "it gets " + dtypeName(F->Given) + " from here");
    // Widening an integer loses nothing, and the call had no result to change.
    const bool AtCall = F->Value && F->At.span().contains(F->Value->Where);
    C.report(
        D.fix(C.ifShared(
                  *F, appendCall(AtCall ? F->Value : nullptr,
                                 ".to(" + constantFor(F->Wanted, F->At) + ")")),
              F->Wanted == DType::Int64 && isIntegral(F->Given) &&
                  F->Given > DType::UInt8,
              "convert it to " + dtypeName(F->Wanted) +
                  ", if it holds whole numbers"));
  }
}

} // namespace torchtidy::checks
