//===- CMakeSyntax.cpp - CMake's grammar ----------------------------------===//

#include "CMakeSyntax.h"
#include "Declared.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

/// Of the `[[` or `[=[` that `Text` starts with, or 0.
static size_t openerLength(StringRef Text) {
  if (!Text.starts_with("["))
    return 0;
  const size_t Second = Text.find_first_not_of('=', 1);
  return Text.substr(Second).starts_with("[") ? Second + 1 : 0;
}

/// Of the `[[...]]` or `[=[...]=]` that `Text` starts with, or 0.
static size_t bracketLength(StringRef Text) {
  const size_t Opener = openerLength(Text);
  if (!Opener)
    return 0;
  const size_t Close = Text.find("]" + std::string(Opener - 2, '=') + "]");
  return Close == StringRef::npos ? Text.size() : Close + Opener;
}

static size_t tokenLength(StringRef Text) {
  if (Text[0] == '(' || Text[0] == ')')
    return 1;
  if (const size_t Bracket = bracketLength(Text))
    return Bracket;
  // An unquoted argument may have quotes within it, as -DNAME="a b" does.
  bool InQuotes = false;
  for (size_t End = 0; End < Text.size(); ++End) {
    const char C = Text[End];
    if (!InQuotes && (isSpace(C) || C == '#' || C == '(' || C == ')'))
      return End;
    if (C == '\\')
      ++End;
    else if (C == '"' && !(InQuotes = !InQuotes) && Text[0] == '"')
      return End + 1;
  }
  return Text.size();
}

std::vector<CMakeCall> parseCMake(StringRef Text) {
  std::vector<CMakeCall> Calls;
  for (size_t Depth = 0; !(Text = Text.ltrim()).empty();) {
    if (Text.consume_front("#")) {
      const size_t Bracket = bracketLength(Text);
      Text = Text.substr(Bracket ? Bracket : Text.find('\n'));
      continue;
    }
    const StringRef Token = Text.take_front(tokenLength(Text));
    Text = Text.substr(Token.size());
    Depth -= Depth && Token == ")";
    if (Depth && !Calls.empty())
      Calls.back().Arguments.push_back(Token);
    else if (Token != "(" && Token != ")")
      Calls.push_back({Token.lower(), {}});
    Depth += Token == "(";
  }
  return Calls;
}

bool isQuoted(StringRef Argument) {
  return Argument.starts_with("\"") || openerLength(Argument);
}

std::string expandArgument(StringRef Argument, CMakeLookup Lookup) {
  constexpr size_t MaxBytes = 1 << 20;
  if (const size_t Opener = openerLength(Argument))
    return Argument.slice(Opener, Argument.size() - Opener).ltrim('\n').str();
  if (Argument.consume_front("\""))
    Argument.consume_back("\"");
  // The value so far, and then the name in each `${` that is still open.
  SmallVector<std::string, 2> Open(1);
  while (!Argument.empty()) {
    if (Open.back().size() > MaxBytes)
      return Undecided.str();
    if (Argument.consume_front("${") || Argument.consume_front("$CACHE{")) {
      Open.emplace_back();
      continue;
    }
    if (Argument.consume_front("$ENV{")) {
      Open.emplace_back("ENV{");
      continue;
    }
    if (Open.size() > 1 && Argument.consume_front("}")) {
      std::string Name = Open.pop_back_val();
      if (StringRef(Name).starts_with("ENV{"))
        Name += '}';
      // In -DSIZE=${SIZE}, a variable that is not set is left to the user.
      const StringRef Unset =
          StringRef(Open.back()).ends_with("=") ? Undecided : "";
      Open.back() += isDecided(Name) ? Lookup(Name).value_or(Unset.str())
                                     : Undecided.str();
      continue;
    }
    const bool Escaped = Argument.size() > 1 && Argument.consume_front("\\");
    const char C = Argument.front();
    Argument = Argument.drop_front();
    if (Escaped && C == ';')
      Open.back() += "\\;";
    else if (Escaped && (C == 'n' || C == 't'))
      Open.back() += C == 'n' ? '\n' : '\t';
    else if (!Escaped || C != '\n')
      Open.back() += C;
  }
  return Open.size() == 1 ? std::move(Open[0]) : Undecided.str();
}

std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Elements(1);
  for (; !List.empty(); List = List.drop_front())
    if (List.starts_with("\\;"))
      Elements.back() += (List = List.drop_front()).front();
    else if (List.front() != ';')
      Elements.back() += List.front();
    else if (!Elements.back().empty())
      Elements.emplace_back();
  if (Elements.back().empty())
    Elements.pop_back();
  return Elements;
}

bool isFalseConstant(StringRef Value) {
  return Value.ends_with("-NOTFOUND") ||
         (Value.size() < 9 && is_contained({"", "0", "OFF", "NO", "FALSE", "N",
                                            "IGNORE", "NOTFOUND"},
                                           StringRef(Value.upper())));
}

} // namespace torchtidy::driver
