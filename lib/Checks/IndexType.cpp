//===- IndexType.cpp - torch-index-type -----------------------------------===//

#include "Context.h"

using namespace llvm;

namespace torchtidy::checks {

void indexType(Context &C) {
  for (const auto *F : C.Seen.IndexTypes.standing()) {
    const StringRef Name = nameOf(F->Value);
    Draft D(F->At, F->Value,
            "'" + F->Operation + "' needs " + dtypeName(F->Wanted) +
                " here but " + quoted(Name, "the argument") + " is " +
                dtypeName(F->Given) + ", so it throws");
    D.about(Name).noteDType(F->GivenFrom, "it", F->Given);
    // Widening an integer loses nothing, and the call had no result to change.
    C.report(D.fix(
        C.appendToArgument(*F, names::callTo(constantFor(F->Wanted, F->At))),
        F->Wanted == DType::Int64 && isIntegral(F->Given) &&
            F->Given > DType::UInt8 && C.alwaysHas(F->Given, F->Value, F->At),
        "convert it to " + dtypeName(F->Wanted) +
            ", if it holds whole numbers"));
  }
}

} // namespace torchtidy::checks
