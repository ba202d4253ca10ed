//===- Draft.cpp - A finding under construction ---------------------------===//

#include "Checks/Draft.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

static Position positionOf(const ir::Span &S) {
  return {S.File.str(), S.Line, S.Column};
}

static Position focusOf(const Site &At, const Node *Focus) {
  const bool Focused = Focus && At.span().contains(Focus->Where) &&
                       Focus->Where.Line == At.span().Line;
  return positionOf(Focused ? Focus->Where : At.span());
}

static Instance instanceOf(const Site &At) {
  const Node &Decl = *At.In->Decl;
  return {Decl.Name.str(), Decl.Where.File.str(),
          Decl.attribute("pattern").str()};
}

Spot spotOf(const ir::Span &Where) {
  return {Where.File.str(), Where.Begin, Where.End};
}

std::string quoted(StringRef Name, StringRef Otherwise) {
  return Name.empty() ? Otherwise.str() : ("'" + Name + "'").str();
}

std::string calleeName(const ir::Symbol &Callee) {
  return Callee.is(ir::Lambda) ? "the lambda"
                               : quoted(Callee.Decl->Label, "it");
}

std::string qualified(StringRef Name, const Site &At) {
  return (At.In->Home->Root->Label + "::" + Name).str();
}

std::string constantFor(DType Type, const Site &At, bool Sized) {
  if (At.In->Home->Root->is(ir::Stable))
    return (names::StableDType + dtypeConstant(Type).drop_front()).str();
  Sized &= At.In->Home->Root->Label == "torch";
  return qualified(Sized ? dtypeSizedConstant(Type) : dtypeConstant(Type), At);
}

StringRef nameOf(const Node *Expression) {
  return Expression &&
                 (Expression->Code == Op::Load || Expression->Code == Op::Take)
             ? Expression->Text
             : "";
}

std::string freshName(StringRef Stem, const Site &At) {
  bool Taken = false;
  ir::walk(*At.In->Decl, [&](const Node &N) { Taken |= N.Text == Stem; });
  return Taken ? (Stem + "_" + Twine(At.span().Line)).str() : Stem.str();
}

std::vector<Edit> appendToArgument(const Site &At, const Node *Argument,
                                   const Twine &Call) {
  const bool AtCall = Argument && At.span().contains(Argument->Where);
  return appendCall(AtCall ? Argument : nullptr, Call);
}

Draft::Draft(const Site &At, const Node *Focus, const Twine &Message)
    : In(At.In) {
  Result.At = spotOf(At);
  Result.In = instanceOf(At);
  Result.Unit = At.In->Home->Root->Name.str();
  Result.Text.Where = focusOf(At, Focus);
  Result.Text.Message = Message.str();
  Result.Text.Function = At.In->Decl->Text.str();
  origin(At);
}

Draft &Draft::about(StringRef Variable) {
  Result.Text.Variable = Variable.str();
  return *this;
}

Draft &Draft::note(const Site &At, const Twine &Message) {
  if (At && At.span().Line) {
    Result.Text.Notes.push_back({positionOf(At.span()), Message.str(), {}});
    Noted.push_back(At.In);
  }
  return *this;
}

Draft &Draft::through(ArrayRef<Step> Calls) {
  while (!Calls.empty() && Calls.back().Callee != In)
    Calls = Calls.drop_back();
  for (const Step &S : Calls.drop_until(
           [&](const Step &One) { return is_contained(Noted, One.At.In); })) {
    const Position Where = positionOf(S.At.span());
    if (none_of(Result.Text.Notes, [&](const Note &N) {
          return N.Where.Line == Where.Line && N.Where.File == Where.File;
        }))
      note(S.At, calleeName(*S.Callee) + " is called here");
  }
  return *this;
}

Draft &Draft::noteDType(const Site &At, const Twine &Subject, DType Type) {
  return note(At, Subject + " gets " + dtypeName(Type) + " from here");
}

Draft &Draft::origin(const Site &At) {
  if (!At)
    return *this;
  const ir::Span &S =
      At.Statement->Where.contains(At.span()) ? At.Statement->Where : At.span();
  if (none_of(Result.Text.Origins, [&](const LineRange &R) {
        return R.File == S.File && R.First == S.Line;
      }))
    Result.Text.Origins.push_back({S.File.str(), S.Line, S.LastLine});
  return *this;
}

Draft &Draft::oneFor(const ir::Symbol &Function, const Twine &AsNote) {
  const ir::Span &Where = Function.Decl->Where;
  Result.Cause = (Where.File + ":" + Twine(Where.Begin)).str();
  Result.AsNote = AsNote.str();
  Result.SuitsAnyInstance = true;
  return *this;
}

Draft &Draft::alsoAt(const Site &At, const Node *Focus) {
  Result.Text.Also.push_back({focusOf(At, Focus), At.In->Decl->Text.str()});
  return *this;
}

Draft &Draft::fix(std::vector<Edit> Edits, const Twine &Advice) {
  Result.Edits = std::move(Edits);
  Result.Advice = Advice.str();
  return *this;
}

Draft &Draft::safeIf(ir::Rewrite What, const Node &Expression, const Site &At,
                     DType Type) {
  // No proof is about a capture, whose place is that of a whole lambda's.
  Result.Proofs.push_back(
      {What, Expression.is(ir::Captured) ? Spot() : spotOf(Expression.Where),
       instanceOf(At), Type});
  return *this;
}

} // namespace torchtidy::checks
