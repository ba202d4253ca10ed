//===- Edits.cpp - Source edits for fixes ---------------------------------===//

#include "Checks/Edits.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::checks {

static std::vector<Edit> passTo(const ir::Node &Expression, StringRef Call) {
  const auto [Method, Rest] = Call.drop_front().split('(');
  if (!names::isInStableABI(Method))
    return {};
  const ir::Span &S = Expression.Where;
  return {{S.File.str(), S.Begin, 0, (names::StableScope + Method + "(").str()},
          {S.File.str(), S.End, 0, ((Rest == ")" ? "" : ", ") + Rest).str()}};
}

std::vector<Edit> appendCall(const ir::Node *Expression, const Twine &Call) {
  if (!Expression || !Expression->is(ir::Editable))
    return {};
  if (Expression->is(ir::Stable))
    return passTo(*Expression, Call.str());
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
  if (!Statement || Statement->Code != ir::Op::Statement || !Statement->Number)
    return {};
  if (const ir::Span &S = Statement->Where; !Statement->is(ir::InBlock))
    return {{S.File.str(), S.Begin, 0, "{ "},
            {S.File.str(), static_cast<unsigned>(Statement->Number), 0,
             (" " + Text + " }").str()}};
  return {{Statement->Where.File.str(),
           static_cast<unsigned>(Statement->Number), 0,
           (Statement->Name + Text).str()}};
}

std::vector<Edit> insertBefore(const ir::Node *Statement, const Twine &Text) {
  if (!Statement || !Statement->is(ir::InBlock) ||
      !Statement->is(ir::MayDeclare))
    return {};
  return replace(*Statement, Statement->Where.Begin, Statement->Where.Begin,
                 Text + Statement->Name);
}

static const ir::Node *anchor(const ir::Symbol &Function, StringRef Label) {
  for (const ir::Node *N : Function.Decl->Children)
    if (N->Code == ir::Op::Attribute && N->Label == Label)
      return N;
  return nullptr;
}

std::vector<Edit> insertFirst(const ir::Symbol &Function, const Twine &Text) {
  const ir::Node *Start = anchor(Function, "body");
  return Start ? replace(*Function.Decl, Start->Number, Start->Number,
                         Start->Name + Text)
               : std::vector<Edit>();
}

std::vector<Edit> replace(const ir::Node &Within, int64_t Begin, int64_t End,
                          const Twine &Text) {
  return {{Within.Where.File.str(), static_cast<unsigned>(Begin),
           static_cast<unsigned>(End - Begin), Text.str()}};
}

std::vector<Edit> callInstead(const ir::Node &Assignment, const ir::Node *Value,
                              StringRef Method) {
  // `*p = v` would need parentheses.
  if (Assignment.Code != ir::Op::Assign || !Assignment.Number || !Value ||
      !Value->is(ir::Editable) || Value->Where.End != Assignment.Where.End ||
      Assignment[0].Name == "operator*")
    return {};
  const bool IsStable = Value->is(ir::Stable);
  // Its function takes no temporary.
  if (IsStable &&
      (!names::isInStableABI(Method) || !Assignment.is(ir::WholeTensor)))
    return {};
  std::vector<Edit> Fix =
      replace(Assignment, Assignment.Number, Value->Where.Begin,
              IsStable ? ", " : ("." + Method + "(").str());
  if (const unsigned Begin = Assignment.Where.Begin; IsStable)
    addEdits(Fix, replace(Assignment, Begin, Begin,
                          names::StableScope + Method + "("));
  addEdits(Fix, replace(Assignment, Value->Where.End, Value->Where.End, ")"));
  return Fix;
}

std::vector<Edit> withInclude(std::vector<Edit> Fix, const ir::Symbol &Function,
                              StringRef Header) {
  const ir::Node *Last = anchor(Function, "include");
  if (Fix.empty() || !Last || Function.Home->TorchVersion.empty())
    return {};
  if (!Last->Text.contains(Header))
    addEdits(Fix, replace(*Function.Decl, Last->Number, Last->Number,
                          Last->Name + "#include <" + Header + ">"));
  return Fix;
}

void addEdits(std::vector<Edit> &Into, ArrayRef<Edit> More) {
  for (const Edit &E : More)
    if (!is_contained(Into, E))
      Into.push_back(E);
}

} // namespace torchtidy::checks
