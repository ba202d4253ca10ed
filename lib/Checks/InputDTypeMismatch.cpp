//===- InputDTypeMismatch.cpp - torch-input-dtype-mismatch ----------------===//

#include "Context.h"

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
        .noteDType(F->GivenFrom, "it", F->Given)
        .noteDType(F->WantedFrom, "the other side", F->Wanted);
    C.report(D.fix(
        C.appendToArgument(*F, names::callTo(constantFor(F->Wanted, F->At))),
        false,
        "convert it to " + dtypeName(F->Wanted) +
            ", unless it is the other side that should change"));
  }
}

} // namespace torchtidy::checks
