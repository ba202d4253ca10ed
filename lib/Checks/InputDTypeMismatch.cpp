//===- InputDTypeMismatch.cpp - torch-input-dtype-mismatch ----------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void inputDTypeMismatch(Context &C) {
  for (const auto *F : C.Seen.InputTypes.standing()) {
    const StringRef Name = nameOf(F->Value);
    Draft D(F->At, F->Value,
            dtypeName(F->Given) + " " + quoted(Name, "input") + " meets " +
                dtypeName(F->Wanted) + " in '" + F->Operation +
                "', which throws");
    D.about(Name)
        .note(F->GivenFrom, "it gets " + dtypeName(F->Given) + " from here")
        .note(F->WantedFrom,
              "the other side gets " + dtypeName(F->Wanted) + " from here");
    const bool AtCall = F->Value && F->At.span().contains(F->Value->Where);
    C.report(
        D.fix(C.ifShared(
                  *F, appendCall(AtCall ? F->Value : nullptr,
                                 ".to(" + constantFor(F->Wanted, F->At) + ")")),
              false,
              "convert it to " + dtypeName(F->Wanted) +
                  ", unless it is the other side that should change"));
  }
}

} // namespace torchtidy::checks
