//===- Text.h - What the source says beyond the AST -------------*- C++ -*-===//
//
// The AST has one configuration of the code, less what did not compile. This
// reads the tokens of the user's files, whatever `#if` they are under.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_PROOF_TEXT_H
#define LIBTORCH_TIDY_LIB_LOWER_PROOF_TEXT_H

#include "../Sources.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace torchtidy::lowering::proof {

class Text {
public:
  /// What is known of a stretch of text.
  struct Stretch {
    /// The names that it has, or that its macros have, and that were not read.
    llvm::StringSet<> Unread;
    /// Another build may have other statements, and so other control flow.
    bool HasConditional = false;
    /// In another build, what was read may mean something else.
    bool Varies = false;
    /// A structured binding was not read. It reaches members without a name.
    bool HasUnreadBinding = false;
  };

  Text(clang::ASTContext &Context, Sources &Files,
       const llvm::DenseSet<clang::SourceLocation> &Read)
      : SM(Context.getSourceManager()), Language(Context.getLangOpts()),
        Files(Files), Read(Read) {}

  /// The text of the outermost function around `Function`.
  const Stretch &around(const clang::FunctionDecl *Function);
  const Stretch &mainFile();
  bool occursInHeader(llvm::StringRef Name);
  // These two look at the main file.
  bool occursUnderConditional(llvm::StringRef Name);
  /// Whether a file that may not have been read is included after `Loc`.
  bool mayIncludeAfter(clang::SourceLocation Loc);
  /// Whether `Loc` is under an `#if` other than an include guard.
  bool isConditional(clang::SourceLocation Loc);

private:
  struct Word {
    unsigned Offset = 0;
    llvm::StringRef Spelling;
    /// If it begins a statement, the offset at which that ends.
    unsigned StatementEnd = 0;
  };
  struct Definition {
    llvm::StringRef Name;
    unsigned Offset = 0;
    llvm::SmallVector<llvm::StringRef, 0> Body;
    bool Pastes = false;
    /// It has only numbers and strings, as a size or a path has.
    bool IsLiteral = true;
  };
  struct File {
    /// In order. A structured binding's bracket counts as one.
    std::vector<Word> Words;
    /// From each `#if` to its `#endif`.
    std::vector<std::pair<unsigned, unsigned>> Conditionals;
    /// The conditional directives that stand inside a statement.
    std::vector<unsigned> Splits;
    std::vector<unsigned> Includes;
    std::vector<Definition> Definitions;
  };
  struct Macro {
    llvm::SmallVector<llvm::StringRef, 0> Body;
    bool IsConditional = false;
    bool IsLiteral = true;
    bool Pastes = false;
  };
  class Scanner;

  const File &scan(clang::FileID ID);
  /// Reads the user's headers, and their macros and the main file's.
  void scanHeaders();
  /// Adds to `S` the names that the macro `Name` may bring. Returns whether it
  /// may stand for other code in another build.
  bool expand(llvm::StringRef Name, Stretch &S) const;
  Stretch stretch(clang::FileID ID, unsigned Begin, unsigned End);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  Sources &Files;
  const llvm::DenseSet<clang::SourceLocation> &Read;
  std::map<clang::FileID, File> Scanned;
  std::map<const clang::FunctionDecl *, Stretch> Functions;
  std::optional<Stretch> Main;
  bool HeadersScanned = false;
  llvm::StringMap<Macro> Macros;
  llvm::DenseSet<llvm::StringRef> HeaderWords;
};

} // namespace torchtidy::lowering::proof

#endif // LIBTORCH_TIDY_LIB_LOWER_PROOF_TEXT_H
