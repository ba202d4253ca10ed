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

const Statement *SourceText::statementAt(const Position &Where) {
  SmallVector<const Statement *> OnLine;
  for (const Statement &S : statementsOf(Where.File))
    if (S.First <= Where.Line && Where.Line <= S.Last)
      OnLine.push_back(&S);
  if (OnLine.size() < 2)
    return OnLine.empty() ? nullptr : OnLine[0];
  const char *At = textAt(Where);
  if (!At)
    return nullptr;
  for (const Statement *S : OnLine)
    if (S->Tokens.front().Text.begin() <= At &&
        At < S->Tokens.back().Text.end())
      return S;
  return nullptr;
}

const char *SourceText::textAt(const Position &Where) {
  statementsOf(Where.File);
  StringRef Rest = Files[Where.File].Text;
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  return Where.Column && Where.Column <= Rest.size()
             ? Rest.data() + Where.Column - 1
             : nullptr;
}

unsigned SourceText::endOfDeclaration(StringRef File, unsigned Line,
                                      StringRef Name) {
  statementsOf(File);
  Split &Known = Files[File];
  if (Known.Tokens.empty()) {
    unsigned Current = 1;
    const char *Counted = Known.Text.data();
    forEachToken(Known.Text, [&](const RawToken &T) {
      Current += std::count(std::exchange(Counted, T.Text.begin()),
                            T.Text.begin(), '\n');
      if (!T.InDirective)
        Known.Tokens.push_back({Current, T.Text});
    });
  }
  const ArrayRef<Token> Rest =
      ArrayRef(Known.Tokens).drop_while([&](const Token &T) {
        return T.Line < Line;
      });
  const ArrayRef<Token> OnLine =
      Rest.take_while([&](const Token &T) { return T.Line == Line; });
  // Any mention may be the declaration, and without one any macro.
  const bool IsSpelled =
      any_of(OnLine, [&](const Token &T) { return T.Text == Name; });
  unsigned End = Line;
  for (const auto [I, Start] : enumerate(OnLine)) {
    if (IsSpelled && Start.Text != Name)
      continue;
    int Depth = 0;
    const ArrayRef<Token> After =
        Rest.drop_front(I).drop_until([&](const Token &T) {
          Depth += is_contained({"(", "[", "{"}, T.Text) -
                   is_contained({")", "]", "}"}, T.Text);
          // The names of a structured binding end before its initialiser.
          if (Depth < 0 && T.Text == "]")
            Depth = 0;
          return Depth < 0 || (Depth == 0 && T.Text == ";");
        });
    if (!After.empty())
      End = std::max(End, After[0].Line);
  }
  return End;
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
