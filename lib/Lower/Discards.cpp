//===- Discards.cpp - Lowering expressions whose value is unused ----------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

static bool isGuard(Kind K) {
  return llvm::is_contained({Kind::Guard, Kind::DeviceGuard, Kind::Scope}, K);
}

/// The tensor variable from which a chain of calls starts, if it can be
/// assigned to.
const Expr *FunctionLowering::assignableRoot(const Expr *E) {
  while (true) {
    E = written(E);
    if (TypeOf.kindOf(E->getType()) != Kind::Tensor)
      return nullptr;
    if (isName(E))
      return E->getType().isConstQualified() ? nullptr : E;
    const auto *Call = dyn_cast<CallExpr>(E);
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E))
      E = Method->getImplicitObjectArgument();
    else if (Call && !isa<CXXOperatorCallExpr>(E) && Call->getNumArgs())
      E = Call->getArg(0);
    else
      return nullptr;
  }
}

void FunctionLowering::describeDiscardedTensor(Node &N, const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  const CXXRecordDecl *Tensor = recordOf(E->getType());
  if (Callee && Callee->getIdentifier() && Tensor->hasDefinition() &&
      !Tensor->lookup(&U.Context.Idents.get((Callee->getName() + "_").str()))
           .empty())
    N.Flags |= ir::HasInPlaceForm;
  if (const Expr *Root = assignableRoot(E)) {
    N.Flags |= ir::WholeTensor;
    N.Text = holderName(Root);
  }
}

Node *FunctionLowering::discarded(const Expr *E) {
  const Expr *Core = E->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
  if (const auto *Comma = dyn_cast<BinaryOperator>(Core);
      Comma && Comma->isCommaOp()) {
    const Nesting Level(*this);
    Node *First = TooDeep ? make(Op::Unknown) : discarded(Comma->getLHS());
    return make(Op::Sequence, {First, discarded(Comma->getRHS())});
  }
  if (isUntyped(Core))
    return value(Core);
  // An unused temporary must still be destroyed: it may be a guard.
  Node *Whole = E->getType()->isRecordType() ? place(E) : natural(E);
  Node *N = Whole->Code == Op::Temporary && Whole->size() ? Whole->Children[0]
                                                          : Whole;
  if (N->Code != Op::Library && N->Code != Op::Make)
    return Whole;
  N->Flags |=
      ir::Discarded | (Core->getBeginLoc().isMacroID() ? ir::InMacro : 0);
  if (const auto *Call = dyn_cast<CallExpr>(Core);
      Call && N->Type == Kind::Tensor && !E->isGLValue())
    describeDiscardedTensor(*N, Call);
  if (N->Code != Op::Make || !isGuard(N->Type))
    return Whole;

  SourceLocation Open;
  if (const auto *Temporary = dyn_cast<CXXTemporaryObjectExpr>(Core))
    Open = Temporary->getParenOrBraceRange().getBegin();
  else if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Core))
    Open = Cast->getLParenLoc();
  at(N, Core->getSourceRange());
  if (Open.isValid() && Open.isFileID()) {
    N->Number = U.Files.span(Open).Begin;
    N->Flags |= ir::Editable;
  }
  return Whole;
}

/// `NoGradGuard guard();` declares a function. It has no effect, so it is kept
/// where nothing evaluates it.
Node *FunctionLowering::guardLookalike(const FunctionDecl *F) {
  const Kind K = TypeOf.kindOf(F->getReturnType());
  if (!isGuard(K))
    return make(Op::Unknown);
  Node *N = at(make(Op::Make, {}, className(F->getReturnType())),
               F->getSourceRange());
  N->Type = K;
  N->Text = U.IR.save(F->getNameAsString());
  N->Flags = ir::Discarded;
  if (F->getLocation().isFileID() && !F->getNumParams()) {
    N->Number = U.Files.span(F->getLocation()).End;
    N->Flags |= ir::Editable;
  }
  return make(Op::Attribute, {N});
}

} // namespace torchtidy::lowering
