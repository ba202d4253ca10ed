//===- SourceText.cpp - Statements, read from the source files ------------===//

#include "SourceText.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The length of the comment, literal or directive that starts `Rest`, or 0.
size_t ignoredLength(StringRef Rest, char Before) {
  if (Rest.starts_with("//") || Rest.starts_with("#"))
    return std::min(Rest.find('\n'), Rest.size());
  if (Rest.starts_with("/*"))
    return std::min(Rest.find("*/", 2), Rest.size() - 2) + 2;
  // After a digit, an apostrophe separates thousands.
  if (Rest[0] != '"' && (Rest[0] != '\'' || isHexDigit(Before)))
    return 0;
  size_t End = 1;
  while (End < Rest.size() && Rest[End] != Rest[0] && Rest[End] != '\n')
    End += Rest[End] == '\\' ? 2 : 1;
  return std::min(End + 1, Rest.size());
}

/// Whether a brace after `Text` opens a block, and not an initialiser.
bool opensBlock(StringRef Text, bool InBrackets) {
  static const Regex Keyword(
      "(^|[^A-Za-z0-9_])(else|do|try|const|override|noexcept|mutable|final)$|"
      "(^|[^A-Za-z0-9_])(struct|class|namespace) [^=(]*$|\\) *-> *[^()]*$");
  Text = Text.trim();
  if (Text.ends_with(")") || Keyword.match(Text))
    return true;
  // A lambda without parameters, unless this is an array's declarator.
  if (Text.ends_with("]")) {
    StringRef Before = Text.take_front(Text.rfind('[')).rtrim();
    return Before.empty() || !isWordCharacter(Before.back());
  }
  return !InBrackets &&
         (Text.empty() || Text.ends_with(":") || Text.ends_with("}"));
}

/// Drops leading `for (...)`, `if (...)`, `else` and labels.
StringRef withoutControl(StringRef Text) {
  static const Regex Label("^(else|public:|private:|protected:)( |$)");
  static const Regex Header("^(for|if|while) *\\(");
  for (;;) {
    Text = Text.ltrim();
    SmallVector<StringRef, 3> Match;
    if (Label.match(Text, &Match)) {
      Text = Text.drop_front(Match[0].size());
      continue;
    }
    if (!Header.match(Text, &Match))
      return Text;
    size_t At = Match[0].size();
    for (int Depth = 1; Depth && At < Text.size(); ++At)
      Depth += (Text[At] == '(') - (Text[At] == ')');
    Text = Text.drop_front(At);
  }
}

} // namespace

std::vector<Statement> splitStatements(StringRef Source) {
  std::vector<Statement> Result;
  Statement Current;
  unsigned Line = 1;
  // For each open block, the brackets that are open inside it.
  SmallVector<int> Depths{0};
  auto Finish = [&] {
    if (Current.First)
      Result.push_back({Current.First, Line, std::move(Current.Text)});
    Current = {};
  };

  for (size_t At = 0; At < Source.size(); ++At) {
    char C = Source[At];
    if (size_t Skip =
            ignoredLength(Source.drop_front(At), At ? Source[At - 1] : ' ')) {
      Line += Source.substr(At, Skip).count('\n');
      At += Skip - 1;
      continue;
    }
    int &Depth = Depths.back();
    if (C == '{' && opensBlock(Current.Text, Depth > 0)) {
      Finish();
      Depths.push_back(0);
    } else if (C == '}' && Depth == 0) {
      Finish();
      if (Depths.size() > 1)
        Depths.pop_back();
    } else if (C == ';' && Depth == 0) {
      Finish();
    } else {
      Depth += StringRef("([{").contains(C);
      Depth -= Depth > 0 && StringRef(")]}").contains(C);
      if (!isSpace(C) && !Current.First)
        Current.First = Line;
      Current.Text += isSpace(C) ? ' ' : C;
      Line += C == '\n';
    }
  }
  Finish();
  return Result;
}

bool callsFunction(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); !Name.empty() && At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if ((At == 0 || !isWordCharacter(Text[At - 1])) &&
        Text.drop_front(At + Name.size()).ltrim().starts_with("("))
      return true;
  return false;
}

std::string Statement::target() const {
  // A name with members, then any subscripts.
  static const std::string Place =
      "([A-Za-z_][A-Za-z0-9_]*((\\.|->)[A-Za-z_][A-Za-z0-9_]*)*)(\\[[^]]*\\])*";
  static const Regex Assignment("^([^=(.[]*[ &*>])?" + Place +
                                " *[-+*/]?=[^=]");
  static const Regex Insertion(
      "^()" + Place +
      "(\\.|->)(push|push_back|push_front|emplace|emplace_back|emplace_front|"
      "insert|insert_or_assign|try_emplace) *\\(");
  StringRef Body = withoutControl(Text);
  SmallVector<StringRef, 8> Match;
  if (isReturn() ||
      (!Insertion.match(Body, &Match) && !Assignment.match(Body, &Match)))
    return "";
  StringRef Name = Match[2];
  Name.consume_front("this->");
  return Name.str();
}

bool Statement::isReturn() const {
  StringRef Body = withoutControl(Text);
  return Body.consume_front("return") &&
         (Body.empty() || !isWordCharacter(Body[0]));
}

bool Statement::takesResultOf(StringRef Name) const {
  return Regex(("^(return |[^(]*=|[^(]*(push|emplace)[a-z_]* "
                "*\\()([^(]*[^A-Za-z0-9_(])?" +
                Regex::escape(Name) + " *\\("))
      .match(withoutControl(Text));
}

std::vector<std::string> Statement::operands() const {
  std::vector<std::string> Names;
  std::string Target = target();
  for (StringRef Rest = withoutControl(Text); !Rest.empty();) {
    StringRef Word = Rest.take_while(isWordCharacter);
    Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
    if (!Word.empty() && Word != Target && !Rest.ltrim().starts_with("(") &&
        !Rest.starts_with("::"))
      Names.push_back(Word.str());
  }
  return Names;
}

const std::vector<Statement> &SourceText::statementsOf(StringRef File) {
  auto [It, IsNew] = Files.try_emplace(File);
  if (IsNew)
    if (const auto Text = expectedToOptional(readSource(File)))
      It->second = splitStatements(*Text);
  return It->second;
}

const Statement *SourceText::statementAt(StringRef File, unsigned Line) {
  // Of several on one line, the last is the body of whatever came before.
  const Statement *Found = nullptr;
  for (const Statement &S : statementsOf(File))
    if (S.First <= Line && Line <= S.Last &&
        (!Found || S.isReturn() || !S.target().empty()))
      Found = &S;
  return Found;
}

bool SourceText::isBareBrace(StringRef File, unsigned Line) {
  if (!Line || statementsOf(File).empty())
    return false;
  const Statement *S = statementAt(File, Line);
  return !S || none_of(S->Text, isWordCharacter);
}

std::vector<LineRange> SourceText::guessOrigins(const Position &Where) {
  const Statement *At = statementAt(Where.File, Where.Line);
  if (!At)
    return {{Where.File, Where.Line, Where.Line}};
  std::vector<LineRange> Origins{{Where.File, At->First, At->Last}};
  const Statement *Begin = statementsOf(Where.File).data();
  for (const std::string &Name : At->operands())
    for (const Statement &S : reverse(ArrayRef(Begin, At)))
      if (S.target() == Name) {
        Origins.push_back({Where.File, S.First, S.Last});
        break;
      }
  return Origins;
}

} // namespace torchtidy::confirm
