//===- Words.h - The tokens behind a part of the AST ------------*- C++ -*-===//
//
// After an error Clang leaves out expressions and whole statements, often with
// no trace. Only the text shows what they named.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_RECOVERY_WORDS_H
#define LIBTORCH_TIDY_LIB_LOWER_RECOVERY_WORDS_H

#include "../Sources.h"
#include <map>

namespace clang {
class MacroInfo;
} // namespace clang

namespace torchtidy::lowering {

struct Word {
  bool is(clang::tok::TokenKind Other) const { return Kind == Other; }
  bool isName() const { return Kind == clang::tok::identifier; }
  /// 1 for an opening bracket and -1 for a closing one.
  int nesting() const;

  llvm::StringRef Text;
  clang::tok::TokenKind Kind = clang::tok::unknown;
  clang::SourceLocation Loc;
  /// It comes from the body of a library's macro.
  bool InLibrary = false;
};

using Phrase = std::vector<Word>;

/// The tokens of a file that begin from `First` to `Last`, both included.
struct Stretch {
  bool contains(clang::SourceLocation Loc) const {
    return First <= Loc && Loc <= Last;
  }
  explicit operator bool() const { return First.isValid(); }

  clang::SourceLocation First, Last;
};

class Words {
public:
  Words(clang::ASTContext &Context, Sources &Files, const ParseRecord &Parsed)
      : Context(Context), SM(Context.getSourceManager()), Files(Files),
        Parsed(Parsed) {}

  /// Where the range is written: in the file, in a macro's argument, or else
  /// as the use of the macro that made it.
  Stretch written(clang::SourceRange Range) const;
  /// The text of a block, unless a macro's body has its braces.
  Stretch inside(const clang::CompoundStmt *Block) const;
  /// The part of `Outer` that gave the range, with the whole of any macro's
  /// use.
  Stretch within(Stretch Outer, clang::SourceRange Range) const;

  /// Without directives and inactive text.
  llvm::ArrayRef<Word> in(Stretch Text);
  /// From `First` to the end of the statement that begins there.
  llvm::ArrayRef<Word> statementAt(clang::SourceLocation First);
  /// The words of `Text` that are in none of `Except`.
  Phrase in(Stretch Text, llvm::ArrayRef<Stretch> Except);
  /// With each macro's body in the place of its name.
  Phrase expand(llvm::ArrayRef<Word> Text) const;

private:
  const Phrase &lex(clang::FileID File);
  void expand(llvm::ArrayRef<Word> Text, Phrase &Out,
              llvm::DenseSet<const clang::MacroInfo *> &Open) const;

  clang::ASTContext &Context;
  const clang::SourceManager &SM;
  Sources &Files;
  const ParseRecord &Parsed;
  std::map<clang::FileID, Phrase> Lexed;
};

/// Whether the word at `I` is looked up in the scope of the code.
bool isUnqualified(llvm::ArrayRef<Word> Text, size_t I);

/// Up to and with the `;` or `}` that ends the first statement.
llvm::ArrayRef<Word> firstStatement(llvm::ArrayRef<Word> Text);

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_RECOVERY_WORDS_H
