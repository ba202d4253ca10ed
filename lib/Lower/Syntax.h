//===- Syntax.h - Questions about the shape of C++ code ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_SYNTAX_H
#define LIBTORCH_TIDY_LIB_LOWER_SYNTAX_H

#include "Clang.h"

namespace torchtidy::lowering {

/// Visits `Root` and all below it, without recursion. `Visit` returns whether
/// to look inside its argument.
void forEachStmt(const clang::Stmt *Root,
                 llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// Strips parentheses, implicit nodes, copies and implicit conversions.
const clang::Expr *written(const clang::Expr *E);

/// The argument of `std::move` or `std::forward`, if `E` is such a call.
const clang::Expr *movedOperand(const clang::Expr *E);

/// Whether `E` is a variable, or a chain of members from one.
bool isName(const clang::Expr *E);

/// The variable or member from which `E` takes an element or a view.
const clang::Expr *holderOf(const clang::Expr *E);

/// Whether `.f()` after `E` would apply to only a part of it.
bool needsParentheses(const clang::Expr *E);

/// Whether a temporary could be passed for the parameter.
bool takesTemporary(const clang::FunctionDecl *Callee, unsigned Index);

/// What a built-in assignment, increment or decrement changes.
const clang::Expr *changedOperand(const clang::Stmt *S);

llvm::FoldingSetNodeID structureOf(const clang::Expr *E,
                                   const clang::ASTContext &Context);

/// The function that an instance of a class template is made for, as with
/// `TORCH_FN` and `TORCH_BOX`. Null for any other class.
const clang::FunctionDecl *wrappedFunction(const clang::DeclContext *Class);

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_SYNTAX_H
