//===- Sources.h - Files, spans and who owns them ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_SOURCES_H
#define LIBTORCH_TIDY_LIB_LOWER_SOURCES_H

#include "Clang.h"
#include "libtorch-tidy/Lower/Lower.h"

namespace torchtidy::lowering {

class Sources {
public:
  Sources(clang::ASTContext &Context, Lowered &Out)
      : SM(Context.getSourceManager()), Language(Context.getLangOpts()),
        Out(Out) {}

  /// Whether `D` is in a system header, or in one of a library that the model
  /// knows, however that is included.
  bool isLibrary(const clang::Decl *D);
  bool isLibrary(clang::SourceLocation Loc);
  bool inMainFile(const clang::Decl *D) const;

  llvm::StringRef path(clang::FileID File);
  /// Code from a macro's body takes the span of the macro's use.
  ir::Span span(clang::SourceRange Range);
  /// Empty unless the range is written out in one file.
  llvm::StringRef text(clang::SourceRange Range) const;

  // Insertions.cpp
  /// Whether the token is in the file itself, be it in a macro's argument.
  bool isWritten(clang::SourceLocation Loc) const;
  /// Attributes that say in the same way how to add a function's first
  /// statement, or an `#include` ahead of `Before`. Null if that cannot be
  /// done.
  ir::Node *bodyAnchor(const clang::Stmt *Body);
  ir::Node *includeAnchor(clang::SourceLocation Before);
  /// Records in `Number` where the semicolon of `Statement` ends. False if it
  /// is not written in the file.
  bool noteEnd(ir::Node &Statement, clang::SourceRange Range);
  /// Records on `Statement` how to add a statement after it: the offset in
  /// `Number`, and the line break and indentation in `Name`.
  void noteInsertionPoint(ir::Node &Statement, clang::SourceRange Range);

  /// "major.minor" of the LibTorch that declares `Tensor`, or empty.
  std::string torchVersion(const clang::Decl *Tensor);

private:
  bool isModelled(clang::FileID File);
  ir::Node *anchor(llvm::StringRef Label, size_t Offset,
                   const llvm::Twine &Before);

  clang::SourceManager &SM;
  const clang::LangOptions &Language;
  Lowered &Out;
  llvm::DenseMap<clang::FileID, llvm::StringRef> Paths;
  llvm::DenseMap<clang::FileID, bool> Libraries;
  llvm::DenseMap<clang::FileID, ir::Node *> Includes;
};

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_SOURCES_H
