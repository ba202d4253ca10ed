//===- Tests.h - Tests, and code that is meant to throw ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_TESTS_H
#define LIBTORCH_TIDY_LIB_LOWER_TESTS_H

#include "Clang.h"
#include "libtorch-tidy/IR/IR.h"
#include "libtorch-tidy/Model/Model.h"

namespace torchtidy::lowering {

class Tests {
public:
  Tests(const clang::ASTContext &Context, const Model &M)
      : Context(Context), SM(Context.getSourceManager()), M(M) {}

  /// Must see each of the unit's functions before any is lowered.
  void note(const clang::FunctionDecl *F);

  /// Whether a test framework's macro wrote its head.
  bool isTest(const clang::FunctionDecl *F) const;
  /// A test, a method of its fixture, or a function that only its file can
  /// name.
  bool isTestCode(const clang::FunctionDecl *F) const;
  /// Whether it is there to show that its block throws.
  bool expectsThrow(const clang::CXXTryStmt *Try) const;

private:
  bool isFromMacro(clang::SourceLocation Loc, Trait Is) const;
  bool isInTestFile(clang::SourceLocation Loc) const;
  bool fails(const clang::CXXCatchStmt *Handler) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &SM;
  const Model &M;
  llvm::DenseSet<clang::FileID> Files;
  llvm::DenseSet<const clang::DeclContext *> Fixtures;
};

/// Whether it tells its caller if the code that it is given throws, as a
/// `throws(lambda)` does.
bool reportsThrow(const clang::CXXTryStmt *Try);

/// A `try` block whose work on tensors ends with one that it drops is there to
/// see whether that statement throws. This marks the statement as such.
void markTrial(ir::Unit &IR, ir::Node &Block);

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_TESTS_H
