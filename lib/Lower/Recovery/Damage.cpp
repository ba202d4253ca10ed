//===- Damage.cpp - What in the AST is not to be trusted ------------------===//

#include "Damage.h"
#include "../Syntax.h"
#include "../Types.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

bool torchtidy::isGuessed(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *C = D ? D->getDeclContext() : nullptr; C;
       C = C->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(C))
      Outermost = Namespace;
  if (Outermost && Outermost->getName() == GuessedNamespace)
    return true;
  // One that the code declares is defined where it stands.
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(D);
  return Class && Class->hasDefinition() &&
         Class->getDefinition()->hasAttr<AnnotateAttr>() &&
         Class->getDefinition()->getAttr<AnnotateAttr>()->getAnnotation() ==
             GuessedNamespace;
}

namespace torchtidy::lowering {

bool isUntyped(const Expr *E) {
  if (isa<CXXThisExpr, LambdaExpr, ParenExpr, FullExpr>(E))
    return false;
  if (isa<RecoveryExpr, OverloadExpr>(E) || E->getType().isNull() ||
      E->isTypeDependent() || E->getType()->isDependentType())
    return true;
  if (isa<InitListExpr, DesignatedInitExpr>(E))
    return E->getType()->isVoidType();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return Reference->getDecl()->isInvalidDecl();
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member && Member->getMemberDecl()->isInvalidDecl();
}

bool isCorrected(const Stmt *S, const ASTContext &Context) {
  if (!Context.getLangOpts().SpellChecking ||
      !Context.getDiagnostics().hasErrorOccurred())
    return false;
  const SourceManager &SM = Context.getSourceManager();
  const auto Differs = [&](SourceLocation Loc, StringRef Meant) {
    SmallString<32> Buffer;
    const StringRef Written = Lexer::getSpelling(SM.getSpellingLoc(Loc), Buffer,
                                                 SM, Context.getLangOpts());
    return isValidAsciiIdentifier(Written) && !Meant.starts_with(Written);
  };
  bool Corrected = false;
  forEachStmt(S, [&](const Stmt *Part) {
    if (const auto *Member = dyn_cast<MemberExpr>(Part);
        Member && Member->getMemberDecl()->getIdentifier() &&
        Member->getMemberLoc().isValid())
      Corrected |=
          Differs(Member->getMemberLoc(), Member->getMemberDecl()->getName());
    if (const auto *Reference = dyn_cast<DeclRefExpr>(Part);
        Reference && Reference->getDecl()->getIdentifier() &&
        !Reference->getDecl()->isImplicit()) {
      std::string Whole;
      llvm::raw_string_ostream OS(Whole);
      Reference->printPretty(OS, nullptr, Context.getPrintingPolicy());
      Corrected |=
          Differs(Reference->getLocation(), Reference->getDecl()->getName()) ||
          Differs(Reference->getBeginLoc(), Whole);
    }
    return !isa<LambdaExpr>(Part);
  });
  return Corrected;
}

const NamedDecl *findMember(const CXXRecordDecl *Class, DeclarationName Name) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  if (const auto Found = Class->lookup(Name); !Found.empty())
    return Found.front();
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const NamedDecl *Found = findMember(recordOf(Base.getType()), Name))
      return Found;
  return nullptr;
}

bool isTyped(const ValueDecl *D) {
  return !D->isInvalidDecl() && !D->getType().isNull() &&
         !D->getType()->isDependentType() && !D->getType()->isUndeducedType();
}

bool isGuess(const Expr *E) {
  E = written(E);
  const auto *Call = dyn_cast<CallExpr>(E);
  return isGuessed(recordOf(E->getType())) ||
         (Call && isGuessed(Call->getCalleeDecl()));
}

bool isDoubtful(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(written(E));
  const FunctionDecl *Cast = Call ? Call->getDirectCallee() : nullptr;
  return isGuessed(Cast) && Cast->getIdentifier() &&
         Cast->getName().ends_with(DoubtfulCast);
}

static bool isDamaged(const Stmt *Code, bool InTemplate) {
  bool Broken = false;
  forEachStmt(Code, [&](const Stmt *S) {
    // Arguments for an object of a broken class are left without a type, and
    // so are those that wait for a template's parameters.
    if (const auto *E = dyn_cast<Expr>(S))
      Broken |= E->containsErrors() || (E->getType().isNull() && !InTemplate) ||
                isGuessed(recordOf(E->getType()));
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      Broken |= isGuessed(Reference->getDecl());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
        Lambda && Lambda->isGenericLambda() && !InTemplate) {
      Broken |= isDamaged(Lambda, /*InTemplate=*/true);
      return false;
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Broken |= D->isInvalidDecl();
    return !Broken;
  });
  return Broken;
}

bool isDamaged(const Stmt *Code) { return isDamaged(Code, false); }

} // namespace torchtidy::lowering
