//===- Edits.cpp - Source edits for fixes ---------------------------------===//

#include "Edits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::checks {

std::vector<Edit> appendCall(const ir::Node *Expression, const Twine &Call) {
  if (!Expression || !Expression->is(ir::Editable))
    return {};
  const ir::Span &S = Expression->Where;
  const std::string File = S.File.str();
  const std::string Whole = (Expression->Text + Call).str();
  if (Expression->is(ir::Captured))
    return {
        {File, S.End, 0,
         (Expression->is(ir::Implicit) ? ", " + Expression->Text.str() : "") +
             " = " + Whole}};
  // The result is a temporary, so the move has nothing left to do.
  if (Expression->is(ir::Moved))
    return {{File, S.Begin, S.End - S.Begin, Whole}};
  if (Expression->is(ir::NeedsParens))
    return {{File, S.Begin, 0, "("}, {File, S.End, 0, (")" + Call).str()}};
  return {{File, S.End, 0, Call.str()}};
}

std::vector<Edit> insertAfter(const ir::Node *Statement, const Twine &Text) {
  if (!Statement || Statement->Code != ir::Op::Statement ||
      !Statement->is(ir::InBlock))
    return {};
  return {{Statement->Where.File.str(),
           static_cast<unsigned>(Statement->Number), 0,
           (Statement->Name + Text).str()}};
}

void addEdits(std::vector<Edit> &Into, ArrayRef<Edit> More) {
  for (const Edit &E : More)
    if (!is_contained(Into, E))
      Into.push_back(E);
}

} // namespace torchtidy::checks
