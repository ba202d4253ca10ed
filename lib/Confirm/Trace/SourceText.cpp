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
  StringRef Rest = Files[Where.File].Text;
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  if (!Where.Column || Where.Column > Rest.size())
    return nullptr;
  const char *At = Rest.data() + Where.Column - 1;
  for (const Statement *S : OnLine)
    if (S->Tokens.front().Text.begin() <= At &&
        At < S->Tokens.back().Text.end())
      return S;
  return nullptr;
}

unsigned SourceText::endOfDeclaration(StringRef File, unsigned Line) {
  statementsOf(File);
  Split &Known = Files[File];
  if (Known.Punctuation.empty()) {
    unsigned Current = 1;
    const char *Counted = Known.Text.data();
    forEachToken(Known.Text, [&](const RawToken &T) {
      Current += std::count(std::exchange(Counted, T.Text.begin()),
                            T.Text.begin(), '\n');
      if (!T.InDirective && T.Text.size() == 1 &&
          StringRef("([{}]);").contains(T.Text[0]))
        Known.Punctuation.emplace_back(Current, T.Text[0]);
    });
  }
  const ArrayRef Marks = ArrayRef(Known.Punctuation).drop_while([&](auto Mark) {
    return Mark.first < Line;
  });
  int Depth = 0;
  for (const auto [I, Mark] : enumerate(Marks)) {
    Depth += StringRef("([{").contains(Mark.second) -
             StringRef("}])").contains(Mark.second);
    const bool EndsLine = I + 1 == Marks.size() || Marks[I + 1].first > Line;
    if (Depth <= 0 && EndsLine && (Mark.second == ';' || Depth < 0))
      return Mark.first;
  }
  return Line;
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
