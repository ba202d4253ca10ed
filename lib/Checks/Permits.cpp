//===- Permits.cpp - Which fixes have a proof -----------------------------===//

#include "Context.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::checks {

std::optional<DType> Context::permit(ir::Rewrite What,
                                     const ir::Node *Expression,
                                     const Site &At) const {
  if (!Expression || Expression->is(ir::Captured))
    return std::nullopt;
  const ir::Span &Where = Expression->Where;
  std::optional<DType> Type;
  // A header's function is in each unit that includes it.
  for (const ir::UnitInfo &Unit : P.units()) {
    const ir::Symbol *Same = Unit.ByKey.lookup(At.In->Decl->Name);
    if (!Same || Same->Decl->Where.File != At.In->Decl->Where.File)
      continue;
    const auto Found = find_if(Unit.Permits, [&](const ir::Node *N) {
      return N->Number == static_cast<int64_t>(What) &&
             N->Where.contains(Where) && Where.contains(N->Where);
    });
    if (Found == Unit.Permits.end() || (Type && Type != (*Found)->Element) ||
        ((*Found)->is(ir::Internal) && Wishes.mayBeIncluded(Unit)) ||
        any_of(split((*Found)->Name, ' '), [&](StringRef Name) {
          return !Name.empty() && Wishes.mayBeUsedElsewhere(Name, Unit);
        }))
      return std::nullopt;
    Type = (*Found)->Element;
  }
  return Type;
}

} // namespace torchtidy::checks
