//===- UnnamedGuard.cpp - torch-unnamed-guard -----------------------------===//

#include "Checks/Effects/Discards.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

static Draft describe(const Site &At) {
  const Node &Guard = *At.At;
  const bool IsFunction = !Guard.Text.empty();
  const bool HasArguments = any_of(
      Guard.Children, [](const Node *Arg) { return !Arg->is(ir::Implicit); });
  Draft D(At, nullptr,
          IsFunction ? ("this declares a function '" + Guard.Text +
                        "', not a '" + Guard.Name + "', so it guards nothing")
                           .str()
                     : ("this '" + Guard.Name +
                        "' has no name, so it ends at once and guards nothing")
                           .str());
  D->SuitsAnyInstance = true;
  D->Declares = IsFunction ? "" : freshName("guard", At);
  std::vector<Edit> Fix;
  if (Guard.is(ir::Editable) && At.Statement->is(ir::MayDeclare))
    Fix = replace(Guard, Guard.Number,
                  HasArguments ? Guard.Number : Guard.Where.End,
                  IsFunction ? "" : " " + D->Declares);
  D.fix(Fix, "make it a variable; it then covers the rest of its scope");
  return D;
}

void unnamedGuard(Watch &W) {
  W.On.Surveyed += [&W](const Symbol &F) {
    forEachDiscard(F, [&](const Site &At) {
      if (At.At->Code == Op::Make &&
          is_contained({Kind::Guard, Kind::DeviceGuard, Kind::Scope},
                       At.At->Type))
        W.report(describe(At));
    });
  };
}

} // namespace torchtidy::checks
