//===- Syntax.cpp - Questions about the shape of C++ code -----------------===//

#include "Syntax.h"

using namespace clang;

namespace torchtidy::lowering {

void forEachStmt(const Stmt *Root,
                 llvm::function_ref<bool(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Visit(S))
      continue;
    const size_t First = Pending.size();
    llvm::append_range(Pending, S->children());
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

const Expr *written(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit()->IgnoreParens();
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    if (Construct && !isa<CXXTemporaryObjectExpr>(E) &&
        Construct->getNumArgs() > 0 &&
        Construct->getParenOrBraceRange().isInvalid() &&
        (Construct->getNumArgs() == 1 ||
         isa<CXXDefaultArgExpr>(Construct->getArg(1))))
      E = Construct->getArg(0);
  }
  return E;
}

const Expr *movedOperand(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || Call->getNumArgs() != 1 || !Callee->isInStdNamespace() ||
      !Callee->getIdentifier() ||
      !llvm::is_contained({"move", "forward", "as_const"}, Callee->getName()))
    return nullptr;
  return Call->getArg(0);
}

bool isName(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isName(Member->getBase());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return Call->getOperator() == OO_Arrow && isName(Call->getArg(0));
  return isa<DeclRefExpr, CXXThisExpr>(E);
}

const Expr *holderOf(const Expr *E) {
  while (true) {
    E = written(E);
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
      E = Call->getArg(0);
    else if (isName(E))
      return isa<CXXThisExpr>(E) ? nullptr : E;
    else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E);
             Method && Method->getImplicitObjectArgument())
      E = Method->getImplicitObjectArgument();
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      E = Member->getBase();
    else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else
      return nullptr;
  }
}

bool needsParentheses(const Expr *E) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return Call->getOperator() != OO_Call &&
           Call->getOperator() != OO_Subscript;
  return !isa<DeclRefExpr, MemberExpr, CallExpr, ArraySubscriptExpr, ParenExpr,
              CXXFunctionalCastExpr, CXXNamedCastExpr, CXXTemporaryObjectExpr>(
      E);
}

bool takesTemporary(const FunctionDecl *Callee, unsigned Index) {
  if (Index >= Callee->getNumParams())
    return false;
  const QualType T = Callee->getParamDecl(Index)->getType();
  if (!T->isLValueReferenceType() || T->getPointeeType().isConstQualified())
    return true;
  const FunctionTemplateDecl *Template = Callee->getPrimaryTemplate();
  if (!Template)
    return false;
  const FunctionDecl *Pattern = Template->getTemplatedDecl();
  return Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1))
      ->getType()
      .getNonPackExpansionType()
      ->isRValueReferenceType();
}

const Expr *changedOperand(const Stmt *S) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(S);
      Unary && Unary->isIncrementDecrementOp())
    return Unary->getSubExpr()->IgnoreParens();
  if (const auto *Binary = dyn_cast<BinaryOperator>(S);
      Binary && Binary->isAssignmentOp())
    return Binary->getLHS()->IgnoreParens();
  return nullptr;
}

llvm::FoldingSetNodeID structureOf(const Expr *E, const ASTContext &Context) {
  llvm::FoldingSetNodeID Structure;
  written(E)->Profile(Structure, Context, /*Canonical=*/true);
  return Structure;
}

const FunctionDecl *wrappedFunction(const DeclContext *Class) {
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    for (const TemplateArgument &A : Instance->getTemplateArgs().asArray())
      if (A.getKind() == TemplateArgument::Declaration)
        return dyn_cast<FunctionDecl>(A.getAsDecl());
  return nullptr;
}

} // namespace torchtidy::lowering
