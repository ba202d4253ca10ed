//===- SkippedCode.cpp - The tensor code that a unit leaves out -----------===//
//
// Such code has no types to go by, so this reads its tokens, and errs towards
// calling it tensor code.
//
//===----------------------------------------------------------------------===//

#include "SkippedCode.h"
#include "Parse.h"
#include "Words.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

struct Declaration {
  SmallVector<StringRef> Tokens;
  LineRange Lines;
};

/// From `Start` to the end of a function's body, or to a `;` that comes first.
Declaration readDeclaration(const Position &Start, SourceFiles &Sources) {
  const StringRef Text = Sources.contents(Start.File);
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 =
      Language.LineComment = true;
  Language.RawStringLiterals = true;
  clang::Lexer Lexer({}, Language, Text.begin(),
                     Text.begin() + Sources.offset(Start), Text.end());
  Declaration D{{}, {Start.File, Start.Line, Start.Line}};
  int Depth = 0;
  for (clang::Token T; Lexer.LexFromRawLexer(T), !T.is(clang::tok::eof);) {
    const StringRef Token(Lexer.getBufferLocation() - T.getLength(),
                          T.getLength());
    const StringRef Last = D.Tokens.empty() ? "" : D.Tokens.back();
    // A member's initialiser and a `try` block end in a brace too.
    if (Depth <= 0 &&
        (Last == ";" ||
         (Last == "}" && !is_contained({",", "{", "catch"}, Token))))
      break;
    Depth +=
        int{Token == "{" || Token == "("} - int{Token == "}" || Token == ")"};
    D.Tokens.push_back(Token);
    D.Lines.Last =
        Sources.position(Start.File, Token.end() - Text.begin()).Line;
  }
  return D;
}

/// The words that show a function to be tensor code, where its types are not
/// known: LibTorch's names, the project's other names for those, and whatever
/// the unit has that may hold or use a tensor.
class TensorWords {
public:
  TensorWords(const Input &In, SourceFiles &Sources) {
    StringSet<> Files{In.file()};
    const std::string Root = checkoutRoot(sys::path::parent_path(In.file()));
    for (const StringRef File : In.Reads)
      if (File.starts_with(Root))
        Files.insert(File);
    StringSet<> Aliases;
    for (const StringRef File : Files.keys())
      for (const StringRef Line : split(Sources.contents(File), '\n'))
        addAliases(wordsOf(Line), Aliases);
    Words.insert(Aliases.keys().begin(), Aliases.keys().end());
    for (const ir::Node *Decl : In.Unit->Root->Children)
      if (Decl->is(ir::UsesTorch) || Decl->Code == ir::Op::Variable ||
          Decl->Code == ir::Op::Class)
        Words.insert(plainName(Decl->Text));
  }

  bool anyIn(ArrayRef<StringRef> Tokens) const {
    return Unqualified || any_of(Tokens, [&](StringRef Token) {
             return Words.contains(Token);
           });
  }

private:
  void addAliases(ArrayRef<StringRef> Line, StringSet<> &Aliases) {
    if (Line.size() < 2 || !anyIn(Line) ||
        !is_contained({"using", "typedef", "namespace", "define", "template",
                       "TORCH_MODULE"},
                      Line[0]))
      return;
    Unqualified |= Line[0] == "using" && Line[1] == "namespace";
    for (const StringRef Word : Line.drop_front())
      if (Word != "std")
        Aliases.insert(Word);
  }

  StringSet<> Words{"torch", "at", "c10", "Tensor", "TORCH_MODULE"};
  /// There is a `using namespace torch` or the like, so any name may be one.
  bool Unqualified = false;
};

/// Baselines store this, so what goes into it must not change.
SkippedCode describe(StringRef Function, const Declaration &D) {
  std::string Code = join(D.Tokens, "");
  erase_if(Code, isSpace);
  // A template's arguments may hold a lambda's position.
  Function = Function.split('<').first;
  const std::string Key =
      join_items('\n', repositoryPath(D.Lines.File), Function, Code);
  return {Function.str(), D.Lines,
          MD5::hash(arrayRefFromStringRef(Key)).digest().substr(0, 16).str()};
}

/// The name of the function that `D` defines, if it does.
std::string definedName(const Declaration &D) {
  const auto *Parameters = find(D.Tokens, "(");
  if (Parameters == D.Tokens.begin() || Parameters >= find(D.Tokens, "{") ||
      D.Tokens.back() != "}" || D.Tokens.front() == "#")
    return "";
  const auto *First = Parameters - 1;
  while (First - D.Tokens.begin() >= 2 && First[-1] == "::")
    First -= 2;
  return join(First, Parameters, "");
}

/// The start of the line of one of a unit's errors.
std::optional<Position> lineOf(StringRef Message) {
  static const Regex Pattern("^(/.*):([0-9]+):[0-9]+: error: ");
  SmallVector<StringRef> Groups;
  unsigned Line = 0;
  if (!Pattern.match(Message, &Groups) || Groups[2].getAsInteger(10, Line))
    return std::nullopt;
  return Position{absolutePath(Groups[1]), Line, 1};
}

} // namespace

void addSkippedCode(const Input &In, ArrayRef<analysis::Skipped> Skipped,
                    SourceFiles &Sources, std::vector<SkippedCode> &Found) {
  const TensorWords Signs(In, Sources);
  const ir::Node &Root = *In.Unit->Root;
  const auto Add = [&](SkippedCode Code) {
    if (none_of(Found,
                [&](const SkippedCode &Other) { return Other.Id == Code.Id; }))
      Found.push_back(std::move(Code));
  };
  std::vector<LineRange> Accounted;
  for (const ir::Node *Decl : Root.Children)
    if (const std::optional<LineRange> Lines = linesOf(*Decl))
      Accounted.push_back(*Lines);

  for (const analysis::Skipped &S : Skipped) {
    if (S.Unit != &Root)
      continue;
    const Declaration D = readDeclaration(
        {S.Where.File.str(), S.Where.Line, S.Where.Column}, Sources);
    Accounted.push_back(D.Lines);
    const bool UsesMembers = any_of(Root.Children, [&](const ir::Node *Decl) {
      return Decl->Code == ir::Op::Skipped && Decl->Text == S.Function &&
             !Decl->attribute("uses").empty();
    });
    if (UsesMembers || Signs.anyIn(D.Tokens) ||
        Signs.anyIn(wordsOf(S.Function)) ||
        Signs.anyIn(wordsOf(Sources.line(S.Where.File, S.Where.Line))))
      Add(describe(S.Function, D));
  }

  for (const ir::Node *Error : Root.Children) {
    const std::optional<Position> Start =
        Error->Code == ir::Op::Attribute && Error->Label == ErrorLabel
            ? lineOf(Error->Name)
            : std::nullopt;
    // A library's header is outside the checkout.
    if (!Start ||
        (Start->File != In.file() &&
         sys::path::is_absolute(checkoutPath(Start->File))) ||
        any_of(Accounted, [&](const LineRange &R) {
          return R.First <= Start->Line && Start->Line <= R.Last &&
                 R.File == Start->File;
        }))
      continue;
    const Declaration D = readDeclaration(*Start, Sources);
    const std::string Name = definedName(D);
    if (Name.empty())
      continue;
    Accounted.push_back(D.Lines);
    // Nothing is known of the members that a method can use.
    if (StringRef(Name).contains("::") || Signs.anyIn(D.Tokens))
      Add(describe(Name, D));
  }
}

} // namespace torchtidy::driver
