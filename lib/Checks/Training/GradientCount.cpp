//===- GradientCount.cpp - torch-gradient-count ---------------------------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

/// The arguments that every call of `apply` has. A list of tensors counts for
/// its length, which may be zero.
static int64_t inputsOf(const Symbol &Forward) {
  return count_if(drop_begin(Forward.Decl->Children), [](const Node *Param) {
    return Param->Code == ir::Op::Param && !Param->is(ir::Implicit) &&
           Param->Type != Kind::List;
  });
}

void gradientCount(Watch &W) {
  W.On.Stored += [&W](const Store &S) {
    const Machine &X = W.X;
    if (S.How != Store::Returned || !isBackward(*X.Function) ||
        !X.answersForValues())
      return;
    const auto *List = S.New.as<Record>();
    const Symbol *Class = X.resolve(X.Function->Decl->attribute("class"));
    const Symbol *Forward =
        Class ? X.method(*Class, names::Forward, 1) : nullptr;
    // An empty list is the usual body of a `backward` that is never to run.
    if (!List || List->Length <= 0 || !Forward ||
        *List->Length >= inputsOf(*Forward))
      return;
    W.report(
        Draft(X.site(S.At), nullptr,
              "'backward' returns " + Twine(*List->Length) + " of the " +
                  Twine(inputsOf(*Forward)) +
                  " gradients that 'forward' has arguments for, so it throws")
            .note({Forward->Decl, Forward->Decl, Forward},
                  "each argument counts, tensor or not")
            .advise("return an undefined tensor for each argument that has no "
                    "gradient"));
  };
}

} // namespace torchtidy::checks
