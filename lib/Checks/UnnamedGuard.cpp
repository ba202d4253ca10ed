//===- UnnamedGuard.cpp - torch-unnamed-guard -----------------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void unnamedGuard(Context &C) {
  for (const auto *F : C.Seen.UnnamedGuards.standing()) {
    const ir::Node &Guard = *F->At.At;
    const bool IsFunction = !Guard.Text.empty();
    const bool HasArguments = any_of(Guard.Children, [](const ir::Node *Arg) {
      return !Arg->is(ir::Implicit);
    });
    std::vector<Edit> Fix;
    if (Guard.is(ir::Editable) && F->At.Statement->is(ir::MayDeclare))
      Fix = replace(Guard, Guard.Number,
                    HasArguments ? Guard.Number : Guard.Where.End,
                    IsFunction ? "" : " " + C.freshName("guard", F->At));
    Draft D(F->At, nullptr,
            IsFunction
                ? ("this declares a function '" + Guard.Text + "', not a '" +
                   Guard.Name + "', so it guards nothing")
                      .str()
                : ("this '" + Guard.Name +
                   "' has no name, so it ends at once and guards nothing")
                      .str());
    C.report(D.fix(Fix, false,
                   "make it a variable; it then covers the rest of its scope"));
  }
}

} // namespace torchtidy::checks
