//===- SourceText.cpp - Statements, read from the source files ------------===//

#include "SourceText.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::confirm {

const std::vector<Statement> &SourceText::statementsOf(StringRef File) {
  auto [It, IsNew] = Files.try_emplace(File);
  Split &Known = It->second;
  if (IsNew)
    Known.Statements = splitStatements(Known.Text = readFile(File));
  return Known.Statements;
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
  return !S || none_of(S->Tokens, [](const RawToken &T) { return T.IsWord; });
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
