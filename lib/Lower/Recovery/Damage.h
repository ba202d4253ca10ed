//===- Damage.h - What in the AST is not to be trusted ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_RECOVERY_DAMAGE_H
#define LIBTORCH_TIDY_LIB_LOWER_RECOVERY_DAMAGE_H

#include "../Clang.h"
#include "libtorch-tidy/Lower/Lower.h"

namespace torchtidy::lowering {

/// Whether Clang could not tell what `E` itself does, because of an error or
/// because that depends on a template's parameter. Its parts may be sound.
bool isUntyped(const clang::Expr *E);

/// Whether Clang has put a similar name in the place of an unknown one in `S`,
/// other than in a lambda's body.
bool isCorrected(const clang::Stmt *S, const clang::ASTContext &Context);

/// The member that `Name` would have meant in `Class` or its bases, or null.
const clang::NamedDecl *findMember(const clang::CXXRecordDecl *Class,
                                   clang::DeclarationName Name);

/// Whether the declared type is known.
bool isTyped(const clang::ValueDecl *D);

/// Whether `E` is the value of a guessed declaration, perhaps converted.
bool isGuess(const clang::Expr *E);

/// Whether `E` is one that might have led its call to another overload.
bool isDoubtful(const clang::Expr *E);

/// Whether anything in `Code` has an error, or names a guessed declaration.
bool isDamaged(const clang::Stmt *Code);

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_RECOVERY_DAMAGE_H
