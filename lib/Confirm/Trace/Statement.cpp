//===- Statement.cpp - What the tokens of a statement say -----------------===//

#include "Statement.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

using TokenList = ArrayRef<RawToken>;

bool isOneOf(const RawToken &T, std::initializer_list<StringRef> Spellings) {
  return is_contained(Spellings, T.Text);
}

bool opens(const RawToken &T) { return isOneOf(T, {"(", "[", "{"}); }
bool closes(const RawToken &T) { return isOneOf(T, {")", "]", "}"}); }
bool isAccess(const RawToken &T) { return isOneOf(T, {".", "->"}); }

bool isAssignment(const RawToken &T) {
  return isOneOf(T, {"=", "+=", "-=", "*=", "/="});
}

bool isInserter(const RawToken &T) {
  return isOneOf(T, {"push", "push_back", "push_front", "emplace",
                     "emplace_back", "emplace_front", "insert",
                     "insert_or_assign", "try_emplace"});
}

/// What follows the bracket that closes the first of `Tokens`.
TokenList afterBrackets(TokenList Tokens) {
  int Depth = 0;
  const TokenList Closing = Tokens.drop_while(
      [&](const RawToken &T) { return (Depth += opens(T) - closes(T)) > 0; });
  return Closing.drop_front(!Closing.empty());
}

/// Whether `Test` holds from some token on that is inside `Depth` brackets.
bool anyAtDepth(TokenList Tokens, int Depth,
                function_ref<bool(TokenList)> Test) {
  for (; !Tokens.empty(); Tokens = Tokens.drop_front()) {
    if (Depth == 0 && Test(Tokens))
      return true;
    Depth -= opens(Tokens[0]) - closes(Tokens[0]);
  }
  return false;
}

TokenList untilParenthesis(TokenList Tokens) {
  return Tokens.take_until([](const RawToken &T) { return T == "("; });
}

/// Whether `Head` is that of a class or a namespace, or ends in a return type.
bool declaresScope(TokenList Head) {
  for (TokenList Rest = Head;
       !Rest.empty() && !isOneOf(Rest.back(), {"=", "("});
       Rest = Rest.drop_back())
    if (isOneOf(Rest.back(), {"struct", "class", "namespace"}) ||
        (Rest.size() > 1 && Rest.end()[-2] == ")" && Rest.back() == "->"))
      return true;
  return Head.size() == 2 && Head[0] == "extern";
}

/// Whether a brace after `Head` opens a block, and not an initialiser.
bool opensBlock(TokenList Head, bool InBrackets) {
  if (Head.empty())
    return !InBrackets;
  const RawToken &Last = Head.back();
  if (isOneOf(Last, {"{", ","}))
    return false;
  if (isOneOf(Last, {")", "else", "do", "try", "const", "override", "noexcept",
                     "mutable", "final"}) ||
      declaresScope(Head))
    return true;
  if (Last != "]")
    return !InBrackets && isOneOf(Last, {":", "}"});
  // A lambda without parameters, unless this is an array's declarator.
  while (!Head.empty() && Head.back() != "[")
    Head = Head.drop_back();
  return Head.size() < 2 || !Head.end()[-2].IsWord ||
         Head.end()[-2] == "return";
}

/// Drops leading `for (...)`, `if (...)`, `else` and access specifiers.
TokenList withoutControl(TokenList Tokens) {
  while (Tokens.size() > 1) {
    if (Tokens[0] == "else")
      Tokens = Tokens.drop_front();
    else if (isOneOf(Tokens[0], {"public", "private", "protected"}))
      Tokens = Tokens.drop_front(2);
    else if (isOneOf(Tokens[0], {"for", "if", "while"}) && Tokens[1] == "(")
      Tokens = afterBrackets(Tokens.drop_front());
    else
      break;
  }
  return Tokens;
}

/// Takes a name with its members, and then any subscripts, off `Tokens`.
/// Returns the former. A member function is not taken.
std::string takePlace(TokenList &Tokens) {
  if (Tokens.size() > 2 && Tokens[0] == "this" && Tokens[1] == "->")
    Tokens = Tokens.drop_front(2);
  // `auto [a, b] = f();` has no subscript.
  if (Tokens.empty() || !Tokens[0].IsWord || Tokens[0] == "auto")
    return "";
  std::string Name = Tokens[0].Text.str();
  for (Tokens = Tokens.drop_front(); Tokens.size() > 2 && isAccess(Tokens[0]) &&
                                     Tokens[1].IsWord && Tokens[2] != "(";
       Tokens = Tokens.drop_front(2))
    Name += (Tokens[0].Text + Tokens[1].Text).str();
  while (!Tokens.empty() && Tokens[0] == "[")
    Tokens = afterBrackets(Tokens);
  return Name;
}

} // namespace

std::vector<Statement> splitStatements(StringRef Source) {
  std::vector<Statement> Result;
  Statement Current;
  unsigned Line = 1;
  const char *Counted = Source.begin();
  // For each open block, the brackets that are open inside it.
  SmallVector<int> Depths{0};
  const auto Finish = [&] {
    if (Current.First)
      Result.push_back({Current.First, Line, std::move(Current.Tokens)});
    Current = {};
  };

  forEachToken(Source, [&](const RawToken &T) {
    if (T.InDirective)
      return;
    Line += std::count(Counted, T.Text.begin(), '\n');
    Counted = T.Text.begin();
    int &Depth = Depths.back();
    if (T == "{" && opensBlock(Current.Tokens, Depth > 0)) {
      Finish();
      Depths.push_back(0);
    } else if (T == "}" && Depth == 0) {
      Finish();
      if (Depths.size() > 1)
        Depths.pop_back();
    } else if (T == ";" && Depth == 0) {
      Finish();
    } else {
      Depth += opens(T) - (Depth > 0 && closes(T));
      if (!Current.First)
        Current.First = Line;
      Current.Tokens.push_back(T);
    }
  });
  Finish();
  return Result;
}

std::string Statement::target() const {
  if (isReturn())
    return "";
  const TokenList Body = withoutControl(Tokens);
  TokenList Rest = Body;
  if (isInsertion())
    return takePlace(Rest);

  // Whatever comes before the place, such as a type, ends in its first word.
  const size_t Start =
      Body.take_until([](const RawToken &T) {
            return isAssignment(T) || isOneOf(T, {"(", ".", "->", "["});
          })
          .size();
  if (Start == 0 || (Start > 1 && Body[Start - 2] == "::"))
    return "";
  Rest = Body.drop_front(Start - 1);
  const std::string Name = takePlace(Rest);
  return !Rest.empty() && isAssignment(Rest[0]) ? Name : "";
}

bool Statement::isInsertion() const {
  TokenList Rest = withoutControl(Tokens);
  return !takePlace(Rest).empty() && Rest.size() > 2 && isAccess(Rest[0]) &&
         isInserter(Rest[1]) && Rest[2] == "(";
}

bool Statement::hasSeveralTargets() const {
  return anyAtDepth(withoutControl(Tokens), 0, [](TokenList Rest) {
    if (Rest[0] != ",")
      return false;
    Rest = Rest.drop_front().drop_while(
        [](const RawToken &T) { return isOneOf(T, {"&", "*"}); });
    return !takePlace(Rest).empty() && !Rest.empty() &&
           (isAssignment(Rest[0]) || opens(Rest[0]));
  });
}

bool Statement::storesNumber() const {
  return anyAtDepth(withoutControl(Tokens), isInsertion(), [](TokenList Rest) {
    return Rest.size() > 2 && isAccess(Rest[0]) && Rest[1] == "item" &&
           isOneOf(Rest[2], {"<", "("});
  });
}

bool Statement::declares(StringRef Name) const {
  // A head such as `for (auto &batch : loader)` declares in its brackets.
  const TokenList Body = withoutControl(Tokens);
  return anyAtDepth(Body.empty() ? TokenList(Tokens) : Body, Body.empty(),
                    [&](TokenList Rest) {
                      return Rest.size() > 1 && Rest[1] == Name &&
                             (Rest[0].IsWord ||
                              isOneOf(Rest[0], {">", ">>", "&", "&&", "*"}));
                    });
}

bool Statement::precedes(const char *At, StringRef Name) const {
  const StringRef Word = Name.substr(0, Name.find_first_of(".-"));
  const TokenList Body = withoutControl(Tokens);
  for (TokenList Rest = Body.empty() ? TokenList(Tokens) : Body; !Rest.empty();
       Rest = Rest.drop_front())
    if (Rest[0] == Word ||
        (Rest.size() > 2 && Rest[0] == "this" && Rest[2] == Word))
      return At < Rest[0].Text.begin();
  return false;
}

bool Statement::isReturn() const {
  const TokenList Body = withoutControl(Tokens);
  return !Body.empty() && Body[0] == "return";
}

bool Statement::calls(StringRef Name) const {
  for (size_t I = 1; I < Tokens.size(); ++I)
    if (Tokens[I - 1] == Name && Tokens[I] == "(")
      return true;
  return false;
}

bool Statement::takesResultOf(StringRef Name) const {
  TokenList Rest = withoutControl(Tokens);
  TokenList Callee = untilParenthesis(Rest);
  const auto IsCalled = [&] {
    return !Callee.empty() && Callee.size() < Rest.size();
  };
  if (!IsCalled())
    return false;
  if (Callee.back() == Name)
    return isReturn() || any_of(Callee, isAssignment);
  if (!Callee.back().Text.contains("push") &&
      !Callee.back().Text.contains("emplace"))
    return false;
  Rest = Rest.drop_front(Callee.size() + 1);
  Callee = untilParenthesis(Rest);
  return IsCalled() && Callee.back() == Name;
}

std::vector<std::string> Statement::operands() const {
  std::vector<std::string> Names;
  const std::string Target = target();
  for (TokenList Rest = withoutControl(Tokens); !Rest.empty();
       Rest = Rest.drop_front())
    if (Rest[0].IsWord && Rest[0] != Target &&
        (Rest.size() == 1 || !isOneOf(Rest[1], {"(", "::"})))
      Names.push_back(Rest[0].Text.str());
  return Names;
}

} // namespace torchtidy::confirm
