//===- Lower.h - From Clang's AST to the IR ---------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LOWER_LOWER_H
#define LIBTORCH_TIDY_LOWER_LOWER_H

#include "libtorch-tidy/IR/IR.h"
#include "libtorch-tidy/Model/Model.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace clang {
class ASTContext;
class Decl;
class Preprocessor;
class Token;
} // namespace clang

namespace torchtidy {

struct Lowered {
  std::unique_ptr<ir::Unit> Unit;
  /// The files that the unit's spans name.
  llvm::StringMap<clang::FileID> Files;
};

/// What the parse has shown, to be kept as an attribute of the unit.
struct Remark {
  llvm::StringRef Label;
  std::string Text;
  clang::SourceRange Where;
};

/// The namespace of the declarations that stand in for absent headers.
constexpr llvm::StringLiteral GuessedNamespace = "libtorch_tidy";

/// Whether `D` is declared there. It may be null.
bool isGuessed(const clang::Decl *D);

/// Ends the name of a cast there that has chosen among overloads at a guess.
constexpr llvm::StringLiteral DoubtfulCast = "_perhaps";

/// What lowering needs of a parse, beside its AST.
struct ParseRecord {
  /// Call this before the parse, and keep the record where it is.
  void watch(clang::Preprocessor &Watched);
  /// Visits the raw tokens of `File` that are not inactive, with directives.
  void lex(clang::FileID File,
           llvm::function_ref<void(const clang::Token &)> Visit) const;

  const clang::Preprocessor *PP = nullptr;
  /// What the conditionals of the user's code leave out.
  std::vector<clang::SourceRange> Inactive;
  /// A header is absent, or may have errors that are not reported.
  bool Incomplete = false;
  /// As far as they are known.
  std::vector<clang::SourceLocation> Errors;
  std::vector<Remark> Remarks;
};

/// Lowers the user's functions, never a library's. What Clang dropped or could
/// not type becomes unknown code. A function that loses a call to LibTorch in
/// that way is lowered, and recorded as skipped too.
Lowered lower(clang::ASTContext &Context, const Model &M,
              const ParseRecord &Parsed);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_LOWER_LOWER_H
