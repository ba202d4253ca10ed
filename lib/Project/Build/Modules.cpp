//===- Modules.cpp - C++20 modules, read as headers -----------------------===//

#include "libtorch-tidy/Project/Modules.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

namespace {

/// Spares nearly all files the lexer.
bool mayHaveModuleLine(StringRef Text) {
  for (const StringRef Keyword : {"module", "import"})
    for (size_t At = Text.find(Keyword); At != StringRef::npos;
         At = Text.find(Keyword, At + 1))
      if (const StringRef Before =
              withoutByteOrderMark(Text.take_front(At)).rtrim(" \t");
          Before.empty() || Before.ends_with("\n") ||
          Before.ends_with("export"))
        return true;
  return false;
}

class ModuleReader {
public:
  explicit ModuleReader(StringRef Text) : Text(Text) { Unit.Plain = Text; }

  std::optional<ModuleUnit> read() {
    std::vector<RawToken> Words;
    forEachToken(Text, [&](const RawToken &T) { Words.push_back(T); });
    // For each open brace, whether it is that of `export {`.
    SmallVector<bool> Braces;
    for (size_t I = 0; I < Words.size(); ++I) {
      const StringRef This = Words[I].Text;
      if (Words[I].StartsLine) {
        const ArrayRef<RawToken> Line(
            &Words[I],
            1 + ArrayRef(Words)
                    .drop_front(I + 1)
                    .take_until([](RawToken W) { return W.StartsLine; })
                    .size());
        if (const size_t Taken = This == "#"      ? directive(Line)
                                 : Braces.empty() ? declaration(Line)
                                                  : 0) {
          I += Taken - 1;
          continue;
        }
      }
      IsAtStart = false;
      if (This == "{")
        Braces.push_back(I && Words[I - 1].Text == "export");
      if (This == "export" || (This == "{" && Braces.back()) ||
          (This == "}" && !Braces.empty() && Braces.pop_back_val()))
        blank(This, This);
    }
    return Found ? std::optional(std::move(Unit)) : std::nullopt;
  }

private:
  void blank(StringRef First, StringRef Last) {
    for (const char *C = First.begin(); C != Last.end(); ++C)
      if (!isSpace(*C))
        Unit.Plain[C - Text.begin()] = ' ';
  }

  /// An import that has an `#else` is left out, since that includes the same
  /// code as a header.
  size_t directive(ArrayRef<RawToken> Line) {
    const StringRef Name = Line.size() > 1 ? Line[1].Text : "";
    if (Name.starts_with("if")) {
      Conditionals.push_back({Unit.Imports.size(), false});
    } else if (Name.starts_with("el") && !Conditionals.empty()) {
      Conditionals.back().second = true;
    } else if (Name == "endif" && !Conditionals.empty()) {
      if (const auto [Before, HasElse] = Conditionals.pop_back_val(); HasElse)
        Unit.Imports.resize(Before);
    }
    return Line.size();
  }

  /// Returns the number of words in it, or 0 if the line starts no declaration
  /// of a module or an import.
  size_t declaration(ArrayRef<RawToken> Line) {
    const size_t Size =
        Line.take_until([](RawToken W) { return W.Text == ";"; }).size() + 1;
    const bool Exported = Line[0].Text == "export";
    if (Size > Line.size() || Size < 2U + Exported)
      return 0;
    const StringRef Keyword = Line[Exported].Text, End = Line[Size - 1].Text;
    std::string Name;
    for (const RawToken &Part :
         Line.take_front(Size - 1).drop_front(Exported + 1))
      Name += Part.Text;
    const bool IsName =
        all_of(Name,
               [](char C) {
                 return isAlnum(C) || StringRef("_.:").contains(C);
               }) &&
        !StringRef(Name).contains("::");
    const bool IsHeader = !Name.empty() && (Name[0] == '<' || Name[0] == '"');
    if (Keyword == "import" && IsHeader) {
      // Clang's `#import <a>` is an include, and as long as `import <a>;`.
      Unit.Headers.push_back(Name);
      blank(Line[0].Text, End);
      const size_t At = Line[0].Text.begin() - Text.begin();
      Unit.Plain.replace(At, Name.size() + strlen("#import"), "#import" + Name);
    } else if (Keyword == "import" && IsName && !Name.empty()) {
      Unit.Imports.push_back(Name[0] == ':' ? Module + Name : Name);
      blank(Line[0].Text, End);
    } else if (Keyword == "module" && IsName &&
               (IsAtStart || Exported || Declared)) {
      declareModule(Name, Exported);
      blank(Line[0].Text, End);
    } else {
      return 0;
    }
    Found = true;
    return Size;
  }

  void declareModule(StringRef Name, bool Exported) {
    Declared = true;
    if (Name.empty() || Name[0] == ':')
      return;
    Module = Name.split(':').first;
    if (Exported || Name.contains(':'))
      Unit.Provides = Name;
    else
      Unit.Imports.push_back(Module);
  }

  StringRef Text;
  ModuleUnit Unit;
  std::string Module;
  /// For each open `#if`, the number of imports before it and whether it has
  /// another arm.
  SmallVector<std::pair<size_t, bool>> Conditionals;
  /// Elsewhere, `module m;` declares a variable.
  bool IsAtStart = true, Declared = false;
  bool Found = false;
};

} // namespace

std::optional<ModuleUnit> readModuleUnit(StringRef Text) {
  return mayHaveModuleLine(Text) ? ModuleReader(Text).read() : std::nullopt;
}

} // namespace torchtidy::driver
