//===- IndexType.cpp - torch-index-type -----------------------------------===//

#include "Checks/Arguments/Indices.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {

void indexType(Watch &W) {
  onIndices(W, [&W](const IndexArgument &A) {
    if (A.hasRightType(W.X))
      return;
    const Site At = W.X.site(A.By.At);
    const Node *Argument = A.Indices.From;
    const DType Given = A.tensor().Type, Wanted = A.Rule.Types.front();
    Draft D(At, Argument,
            "'" + A.Operation + "' needs " + dtypeName(Wanted) + " here but " +
                quoted(nameOf(Argument), "the argument") + " is " +
                dtypeName(Given) + ", so it throws");
    D.about(nameOf(Argument)).noteDType(A.tensor().TypeFrom, "it", Given);
    // Widening an integer loses nothing, and the call had no result to change.
    if (Argument && Wanted == DType::Int64 && isIntegral(Given) &&
        Given > DType::UInt8)
      D.safeIf(ir::Rewrite::Convert, *Argument, At, Given);
    W.report(D.fix(
        appendToArgument(At, Argument, names::callTo(constantFor(Wanted, At))),
        "convert it to " + dtypeName(Wanted) + ", if it holds whole numbers"));
  });
}

} // namespace torchtidy::checks
