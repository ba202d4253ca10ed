//===- Watch.cpp - What a check works with --------------------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {

static auto rewriterFor(Watch::Marker Change) {
  return
      [Change](const Tensor &T, const Value &Handle) -> std::optional<Tensor> {
        Marks Tags = T.Tags;
        Change(T, Handle, Tags);
        if (Tags == T.Tags)
          return std::nullopt;
        Tensor Marked = T;
        Marked.Tags = std::move(Tags);
        return Marked;
      };
}

Value Watch::markIn(const Value &V, Marker Change) {
  return rewriteTensors(V, rewriterFor(Change));
}

Value Watch::markOwned(const Value &V, Id Since, Marker Change) {
  return Run.rewriteOwned(V, Since, rewriterFor(Change));
}

void Watch::markAll(Marker Change) { Run.rewriteAll(rewriterFor(Change)); }

SmallVector<Step, 0> Watch::calls() const {
  SmallVector<Step, 0> Calls;
  for (const Activation *A : drop_begin(X.Stack, !X.Stack.empty()))
    if (A->CalledAt)
      Calls.push_back({A->CalledAt, A->Function});
  return Calls;
}

void Watch::report(Draft &D) {
  if (X.Supposed && !D->ForAnyCaller)
    return;
  Leads One{{D.through(calls()).take()}, {}};
  One.All[0].Text.Check = Check.str();
  if (Reported.insert(packLeads(One)).second)
    Into.All.push_back(std::move(One.All[0]));
}

void Watch::tag(StringRef Tag) {
  if (!X.Supposed && Reported.insert(Tag).second)
    Into.Remarks.push_back({Check.str(), {}, Tag.str(), {}});
}

void Watch::remark(const Site &At, StringRef Tag) {
  if (!X.Supposed && Remarked.insert({At.At, At.Statement, Tag}).second)
    Into.Remarks.push_back(
        {Check.str(), spotOf(At), Tag.str(), At.In->Decl->Name.str()});
}

} // namespace torchtidy::checks
