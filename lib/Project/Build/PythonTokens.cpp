//===- PythonTokens.cpp - The lines and tokens of a Python file -----------===//

#include "PythonTokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

static bool isQuote(StringRef Text) {
  return Text.starts_with("\"") || Text.starts_with("'");
}

static PythonToken takeString(StringRef Prefix, StringRef &Text) {
  PythonToken T{Prefix.contains_insensitive('f') ? PythonToken::FormatString
                                                 : PythonToken::String,
                ""};
  const bool IsLong = Text.starts_with(std::string(3, Text[0]));
  const StringRef Quote = Text.take_front(IsLong ? 3 : 1);
  Text = Text.substr(Quote.size());
  for (; !Text.empty() && !Text.consume_front(Quote) &&
         (IsLong || Text[0] != '\n');
       Text = Text.drop_front()) {
    if (Text.size() < 2 || !Text.consume_front("\\"))
      T.Text += Text[0];
    else if (Prefix.contains_insensitive('r') ||
             !StringRef("\\'\"n\n").contains(Text[0]))
      T.Text += {'\\', Text[0]};
    else if (Text[0] != '\n')
      T.Text += Text[0] == 'n' ? '\n' : Text[0];
  }
  return T;
}

static PythonToken takeToken(StringRef &Text) {
  const bool IsNumber = isDigit(Text[0]);
  const StringRef Word = Text.take_while([&](char C) {
    return isAlnum(C) || C == '_' || !isASCII(C) || (IsNumber && C == '.');
  });
  Text = Text.substr(Word.size());
  if (isQuote(Text) && Word.find_first_not_of("rRbBfFuU") == StringRef::npos)
    return takeString(Word, Text);
  if (!Word.empty())
    return {PythonToken::Word, Word.str()};
  const StringRef Pair = Text.take_front(2);
  const bool IsPair =
      is_contained({"**", "//", "<<", ">>", "->"}, Pair) ||
      (Pair.ends_with("=") && StringRef("=!<>+-*/%|&").contains(Pair[0]));
  const StringRef Symbol = IsPair ? Pair : Text.take_front();
  Text = Text.substr(Symbol.size());
  return {PythonToken::Symbol, Symbol.str()};
}

std::vector<PythonLine> tokenizePython(StringRef Text) {
  std::vector<PythonLine> Lines(1);
  for (size_t Depth = 0; !Text.empty();) {
    PythonLine &Line = Lines.back();
    if (Text[0] == '#') {
      Text = Text.substr(Text.find('\n'));
    } else if (!Depth && Text.consume_front("\n")) {
      if (Line.Tokens.empty())
        Line.Indent = 0;
      else
        Lines.emplace_back();
    } else if (isSpace(Text[0]) || Text[0] == '\\') {
      Line.Indent += Line.Tokens.empty() ? (Text[0] == '\t' ? 8 : 1) : 0;
      Text = Text.substr(Text.starts_with("\\\n") ? 2 : 1);
    } else {
      Depth += StringRef("([{").contains(Text[0]);
      Depth -= Depth && StringRef(")]}").contains(Text[0]);
      Line.Tokens.push_back(takeToken(Text));
    }
  }
  if (Lines.back().Tokens.empty())
    Lines.pop_back();
  return Lines;
}

} // namespace torchtidy::driver
