//===- Lower.h - From Clang's AST to the IR ---------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LOWER_LOWER_H
#define LIBTORCH_TIDY_LOWER_LOWER_H

#include "libtorch-tidy/IR/IR.h"
#include "libtorch-tidy/Model/Model.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace clang {
class ASTContext;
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

/// Lowers the user's functions, never a library's. A function that contains
/// one of `Errors`, or that the AST marks as broken, is recorded as skipped.
Lowered lower(clang::ASTContext &Context, const Model &M,
              llvm::ArrayRef<clang::SourceLocation> Errors = {},
              llvm::ArrayRef<Remark> Remarks = {});

} // namespace torchtidy

#endif // LIBTORCH_TIDY_LOWER_LOWER_H
