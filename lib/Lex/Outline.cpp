//===- Outline.cpp - A file's declarations, from its tokens alone ---------===//

#include "libtorch-tidy/Lex/Outline.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

/// Returns the tokens outside directives.
std::vector<TextToken> lex(StringRef Text,
                           std::vector<std::vector<TextToken>> &Directives) {
  std::vector<TextToken> Code;
  unsigned Depth = 0;
  // Each branch of a conditional may open the same brace.
  SmallVector<unsigned> DepthAtIf;
  bool AfterHash = false;
  forEachToken(Text, [&](const RawToken &T) {
    const StringRef Spelling = T.Text;
    if (T.StartsLine && (AfterHash = T.InDirective))
      return;
    if (std::exchange(AfterHash, false)) {
      Directives.emplace_back();
      if (Spelling.starts_with("if"))
        DepthAtIf.push_back(Depth);
      else if (Spelling.starts_with("el") && !DepthAtIf.empty())
        Depth = DepthAtIf.back();
      else if (Spelling == "endif" && !DepthAtIf.empty())
        DepthAtIf.pop_back();
    }
    if (T.InDirective) {
      Directives.back().push_back({Spelling, 0, T.IsWord});
      return;
    }
    Depth -= Depth && (T == "}" || T == ")");
    Code.push_back({Spelling, Depth, T.IsWord});
    Depth += T == "{" || T == "(";
  });
  return Code;
}

/// Without what is between brackets.
SmallVector<TextToken> outermost(ArrayRef<TextToken> Tokens) {
  SmallVector<TextToken> Outer;
  for (const TextToken &T : Tokens)
    if (T.Depth <= Tokens.front().Depth)
      Outer.push_back(T);
  return Outer;
}

struct Scope {
  StringRef Name;
  bool IsClass = false;
  unsigned Head = 0;
};

/// The namespace, class or `extern "C"` that a brace after `Head` opens.
std::optional<Scope> scopeAfter(ArrayRef<TextToken> Head) {
  const SmallVector<TextToken> Outer = outermost(Head);
  if (Outer.size() >= 2 && Outer.end()[-2] == "extern")
    return Scope{};
  if (const auto *Key = find(Outer, "namespace"); Key != Outer.end())
    return Scope{Key + 1 == Outer.end() ? "" : Key[1].Text};
  const auto Key = find_if(reverse(Outer), [](const TextToken &T) {
    return T == "class" || T == "struct" || T == "union";
  });
  if (Key == Outer.rend())
    return std::nullopt;
  Scope Class{"", /*IsClass=*/true};
  bool InArguments = false;
  for (const auto *T = Key.base(); T != Outer.end() && T->Text != ":"; ++T) {
    // Only an attribute, as in `struct alignas(8) A`, has parentheses here.
    if (*T == "=" || (*T == "(" && T != Key.base() + 1))
      return std::nullopt;
    InArguments |= *T == "<";
    if (T->IsWord && !InArguments && T->Text != "final")
      Class.Name = T->Text;
  }
  return Class;
}

/// Whether a declaration ends with the first of `Rest`, which is in no bracket.
bool endsDeclaration(ArrayRef<TextToken> Before, ArrayRef<TextToken> Rest) {
  // A member's initialiser, a `try` block and a lambda end in a brace too.
  if (Rest[0] == "}")
    return Rest.size() == 1 ||
           !is_contained({",", "{", "catch", "(", ";"}, Rest[1].Text);
  if (Rest[0] == ":")
    return !Before.empty() &&
           is_contained({"public", "protected", "private"}, Before.back().Text);
  return Rest[0] == ";";
}

} // namespace

Outline::Outline(StringRef Text) {
  if (Text.empty())
    return;
  const std::vector<TextToken> Code = lex(Text, Directives);
  SmallVector<Scope> Scopes;
  std::vector<TextToken> Pending;
  const auto Finish = [&] {
    if (Pending.empty())
      return;
    TextDeclaration &D = Declarations.emplace_back();
    D.Tokens = std::exchange(Pending, {});
    for (const Scope &S : Scopes) {
      D.Scope += S.Name.empty() ? "" : S.Name.str() + "::";
      D.Class = S.IsClass ? S.Name : "";
      if (S.IsClass)
        D.Owners.push_back(S.Head);
    }
  };
  for (ArrayRef<TextToken> Rest = Code; !Rest.empty();
       Rest = Rest.drop_front()) {
    const TextToken &T = Rest.front();
    if (T.Depth < Scopes.size()) {
      Finish();
      Scopes.truncate(T.Depth);
    }
    const bool IsOuter = T.Depth == Scopes.size();
    if (const std::optional<Scope> Opened =
            IsOuter && T == "{" ? scopeAfter(Pending) : std::nullopt) {
      Finish();
      Scopes.push_back(*Opened);
      Scopes.back().Head = Declarations.size() - 1;
      continue;
    }
    const bool Ends = IsOuter && endsDeclaration(Pending, Rest);
    Pending.push_back(T);
    if (Ends)
      Finish();
  }
  IsOpen = !Code.empty() && (Code.back().Depth > 0 || Code.back() == "{");
  Finish();
}

ArrayRef<TextToken> TextDeclaration::head() const {
  return ArrayRef(Tokens).take_until(
      [](const TextToken &T) { return T == "{"; });
}

bool TextDeclaration::hasBody() const {
  return (Tokens.back() == "}" && is_contained(head(), "(")) ||
         is_contained(drop_end(Tokens), ";");
}

std::vector<StringRef> TextDeclaration::names() const {
  const SmallVector<TextToken> Outer = outermost(Tokens);
  std::vector<StringRef> Names;
  int Brackets = 0;
  // What follows a name, up to the comma before the next declarator.
  bool IsPastName = false;
  for (const auto &[T, Next] : zip(Outer, drop_begin(Outer))) {
    if (T == "operator" && Names.empty())
      return {T.Text};
    Brackets += int{T == "<"} - int{T == ">"} - 2 * int{T == ">>"};
    if (IsPastName) {
      // A constructor's initialisers are no declarators.
      if (T == ":")
        break;
      Brackets += int{T == "["} - int{T == "]"};
      IsPastName = Brackets != 0 || T.Text != ",";
      continue;
    }
    if (Brackets > 0 || !T.IsWord ||
        !is_contained({"(", "{", "[", "=", ",", ";"}, Next.Text) ||
        is_contained({"decltype", "alignas", "__attribute__"}, T.Text))
      continue;
    Names.push_back(T.Text);
    IsPastName = true;
  }
  return Names;
}

std::string TextDeclaration::qualifiedName() const {
  const std::vector<StringRef> Names = names();
  if (Names.empty())
    return Scope + Tokens.front().Text.str();
  std::string Name = Names[0].str();
  for (auto At = find_if(Tokens,
                         [&](const TextToken &T) {
                           return T.Text.data() == Names[0].data();
                         });
       At - Tokens.begin() >= 2 && At[-1] == "::" && At[-2].IsWord; At -= 2)
    Name.insert(0, At[-2].Text.str() + "::");
  return Scope + Name;
}

StringRef classOf(const TextDeclaration &D) {
  if (!D.Class.empty())
    return D.Class;
  const std::vector<StringRef> Names = D.names();
  ArrayRef<TextToken> Before = D.head().take_until([&](const TextToken &T) {
    return Names.empty() || T.Text.data() == Names[0].data();
  });
  Before = Before.drop_back(!Before.empty() && Before.back() == "~");
  if (Before.empty() || Before.back().Text != "::")
    return "";
  int Angles = 0;
  for (const TextToken &T : reverse(Before.drop_back())) {
    if (!Angles && T.Text != ">" && T.Text != ">>")
      return T.IsWord ? T.Text : "";
    Angles += int{T == ">"} + 2 * int{T == ">>"} - int{T == "<"};
  }
  return "";
}

StringRef includedBy(ArrayRef<TextToken> Line) {
  if (Line[0].Text != "include" || Line.size() < 2 || Line[1].IsWord)
    return "";
  const char *Begin = Line[1].Text.begin();
  return StringRef(Begin, Line.back().Text.end() - Begin).trim("\"<>");
}

} // namespace torchtidy::driver
