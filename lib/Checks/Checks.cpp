//===- Checks.cpp - The checks, and running them --------------------------===//

#include "Context.h"
#include "Edits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torchtidy {

ArrayRef<Check> allChecks() {
  static constexpr Check Table[] = {
#define CHECK(Function, Kind, Level, Summary)                                  \
  {{"torch-" Kind, Severity::Level, Summary}, checks::Function},
#include "libtorch-tidy/Checks/Checks.def"
  };
  return Table;
}

ArrayRef<CheckOption> allCheckOptions() {
  static constexpr CheckOption Table[] = {
#define OPTION(Kind, Name, Default) {"torch-" Kind, Name, Default},
#include "libtorch-tidy/Checks/Checks.def"
  };
  return Table;
}

StringRef defaultChecks() {
  return "torch-*"
#define OFF_BY_DEFAULT(Kind) ",-torch-" Kind
#include "libtorch-tidy/Checks/Checks.def"
      ;
}

bool repeats(const Finding &F, const Finding &Earlier) {
  const auto FixOf = [](const Finding &One) {
    return One.Fix.empty() && !One.Notes.empty() ? One.Notes.back().Fix
                                                 : One.Fix;
  };
  return F.Where.Line == Earlier.Where.Line &&
         F.Where.File == Earlier.Where.File && FixOf(F) == FixOf(Earlier) &&
         (!FixOf(F).empty() || F.Message == Earlier.Message);
}

std::vector<Finding> runCheck(const Check &C, const ir::Program &P,
                              const analysis::Observations &Seen,
                              Preferences &Wishes) {
  checks::Context Running(C, P, Seen, Wishes);
  C.Rule(Running);
  return std::move(Running.Findings);
}

namespace checks {

static Position positionOf(const ir::Span &S) {
  return {S.File.str(), S.Line, S.Column};
}

std::string quoted(StringRef Name, StringRef Otherwise) {
  return Name.empty() ? Otherwise.str() : ("'" + Name + "'").str();
}

std::string qualified(StringRef Name, const Site &At) {
  return (At.In->Home->Root->Label + "::" + Name).str();
}

std::string constantFor(DType Type, const Site &At, bool Sized) {
  Sized &= At.In->Home->Root->Label == "torch";
  return qualified(Sized ? dtypeSizedConstant(Type) : dtypeConstant(Type), At);
}

StringRef nameOf(const ir::Node *Expression) {
  return Expression && (Expression->Code == ir::Op::Load ||
                        Expression->Code == ir::Op::Take)
             ? Expression->Text
             : "";
}

Draft::Draft(const Site &At, const ir::Node *Focus, const Twine &Message)
    : Unit(At.In->Home->Root->Name) {
  const bool Focused = Focus && At.span().contains(Focus->Where) &&
                       Focus->Where.Line == At.span().Line;
  Result.Where = positionOf(Focused ? Focus->Where : At.span());
  Result.Message = Message.str();
  Result.Function = At.In->Decl->Text.str();
  origin(At);
}

Draft &Draft::about(StringRef Variable) {
  Result.Variable = Variable.str();
  return *this;
}

Draft &Draft::note(const Site &At, const Twine &Message) {
  if (At && At.span().Line)
    Result.Notes.push_back({positionOf(At.span()), Message.str(), {}});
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
  if (none_of(Result.Origins, [&](const LineRange &R) {
        return R.File == S.File && R.First == S.Line;
      }))
    Result.Origins.push_back({S.File.str(), S.Line, S.LastLine});
  return *this;
}

Draft &Draft::fix(std::vector<Edit> Edits, bool Safe, const Twine &Advice) {
  if (Safe && !Edits.empty())
    Result.Fix = std::move(Edits);
  else
    Result.Notes.push_back({Result.Where, Advice.str(), std::move(Edits)});
  return *this;
}

uint64_t Context::option(StringRef Name, const Site &At) const {
  const CheckOption &Which =
      *find_if(allCheckOptions(), [&](const CheckOption &O) {
        return O.Check == Running.Name && O.Name == Name;
      });
  return Wishes.option(Which, At.In->Home->Root->Name);
}

bool Context::coversTemplate(
    const SmallPtrSetImpl<const ir::Symbol *> &Functions) const {
  StringSet<> Keys;
  for (const ir::Symbol *F : Functions)
    Keys.insert(F->Decl->Name);
  return Keys.size() >= P.instantiations(**Functions.begin());
}

std::vector<Edit> Context::ifShared(const analysis::Fact &F,
                                    std::vector<Edit> Fix) const {
  return coversTemplate(F.Functions) ? std::move(Fix) : std::vector<Edit>();
}

std::vector<Edit> Context::appendToArgument(const analysis::Fact &F,
                                            const Twine &Call) const {
  const bool AtCall = F.Value && F.At.span().contains(F.Value->Where);
  return ifShared(F, appendCall(AtCall ? F.Value : nullptr, Call));
}

std::string Context::freshName(StringRef Stem, const Site &At, bool PerLine) {
  bool Taken = PerLine && !Named.insert(At.In->Decl).second;
  if (!Taken)
    ir::walk(*At.In->Decl, [&](const ir::Node &N) { Taken |= N.Text == Stem; });
  return Taken ? (Stem + "_" + Twine(At.span().Line)).str() : Stem.str();
}

std::string Context::declareNoGrad(const Site &At) {
  return "const " + qualified(names::NoGradGuard, At) + " " +
         freshName("no_grad", At);
}

void Context::report(Draft D) {
  D.Result.Check = Running.Name.str();
  if (Wishes.accept(D.Result, D.Unit))
    Findings.push_back(std::move(D.Result));
}

} // namespace checks
} // namespace torchtidy
