//===- FlowExpressions.cpp - The flows in expressions other than calls ----===//

#include "../Syntax.h"
#include "FlowBuilder.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torchtidy::lowering::proof {

Place *FlowBuilder::evaluate(const Expr *E) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!E)
    return nullptr;
  if (Depth > MaxDepth || E->getType().isNull() || E->containsErrors()) {
    Current->Complete = false;
    return nullptr;
  }
  Place *P = compute(E);
  return P ? P : unknown(E->getType(), E->isGLValue());
}

Place *FlowBuilder::use(const Expr *E, Use::Role As) {
  Place *Value = evaluate(E);
  if (!Value || isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(E->IgnoreImplicit()))
    return Value;
  const Expr *Written = written(E);
  if (!TypeOf.isFullTensor(Written->getType()) ||
      holds(E->getType()) != Holds::Values)
    return Value;
  if (As == Use::Kept && Returning)
    As = Use::Returned;
  else if (qualifiedName(recordOf(E->getType())) == names::IndexClass)
    As = Use::Argument;
  // `Value` is behind an implicit copy or conversion, which adds nothing.
  Place *Result = temporary();
  link(Value, Result, Copy);
  F.Uses.push_back({As, Written, Value, Result, Current, Now, Loops, Tries > 0,
                    UnderInferenceGuard});
  if (const auto *Name = dyn_cast<DeclRefExpr>(Written)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    const Place *P = Places.lookup(Name->getDecl()->getCanonicalDecl());
    if (Variable && Variable->hasLocalStorage() && P && P->Born &&
        !Variable->getType()->isReferenceType() && !P->In.empty() &&
        llvm::is_contained(Assigned, P))
      F.Uses.back().Replaced = P->In[0].Other;
  }
  return Result;
}

Place *FlowBuilder::opaque(const Stmt *S) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  for (const Stmt *Child : S->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      mark(evaluate(Operand), Unknown);
    else if (Child)
      Current->Complete = false;
  return nullptr;
}

Place *FlowBuilder::name(const Expr *E, const ValueDecl *D,
                         SourceLocation Loc) {
  read(Loc);
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!U.Files.isLibrary(D)) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      routine(Function).AddressTaken = true;
    else if (Variable && Variable->hasExternalStorage())
      F.Unresolved |= !Variable->hasDefinition();
  }
  if (Variable && Variable->hasLocalStorage() && !Borrowed.erase(E) &&
      (TypeOf.flagsOf(Variable->getType()) & ir::Reallocates))
    F.Surrendered.insert(Variable);
  Place *P = variable(D);
  if (!P)
    return nullptr;
  // A pointer to a member reaches it without naming it.
  if (isa<FieldDecl>(D) && isa<DeclRefExpr>(E))
    mark(P, Unknown);
  History &H = Histories[P];
  H.SharesStatement = std::exchange(H.LastAt, Now) == Now;
  H.Last = E;
  return P;
}

Place *FlowBuilder::moved(const Expr *Operand) {
  Place *P = evaluate(Operand);
  if (P)
    Moves.push_back({P, Operand->IgnoreParenImpCasts(),
                     Loops.empty() ? 0 : Loops.back().BodyStart});
  return P;
}

Place *FlowBuilder::cast(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_NoOp:
    if (isa<ImplicitCastExpr>(E) && E->getType().isConstQualified())
      borrow(Operand);
    if (isa<CXXConstCastExpr, CStyleCastExpr>(E) &&
        holds(E->getType()) != Holds::Nothing &&
        (E->isGLValue() || E->getType()->isPointerType()))
      return opaque(E);
    return isa<ExplicitCastExpr>(E) && E->isXValue() ? moved(Operand)
                                                     : evaluate(Operand);
  case CK_LValueToRValue:
  case CK_ArrayToPointerDecay:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return evaluate(Operand);
  case CK_ToVoid:
  case CK_PointerToBoolean:
    evaluate(Operand);
    return nullptr;
  case CK_NullToPointer:
    return holds(E->getType()) == Holds::Nothing ? nullptr : temporary();
  default:
    return opaque(E);
  }
}

Place *FlowBuilder::list(const Expr *E, Arguments Elements) {
  const CXXRecordDecl *Record = recordOf(E->getType());
  if (Record && !U.Files.isLibrary(Record) && !Record->isUnion()) {
    for (const Expr *Base : Elements.take_front(Record->getNumBases()))
      mark(evaluate(Base), Unknown);
    SmallVector<const FieldDecl *> Members;
    for (const FieldDecl *Member : Record->fields())
      if (!Member->isUnnamedBitField())
        Members.push_back(Member);
    for (const auto [Member, Init] :
         llvm::zip(Members, Elements.drop_front(std::min<size_t>(
                                Record->getNumBases(), Elements.size()))))
      initialise(Member, Init);
    return nullptr;
  }
  if (holds(E->getType()) == Holds::Nothing)
    return opaque(E);
  Place *Whole = temporary(Undefined);
  for (const Expr *Element : Elements)
    if (Place *P = use(Element, Use::Kept))
      bind(P, Whole, E->getType());
  return Whole;
}

/// A capture is taken for the variable itself, even if it is a copy.
void FlowBuilder::lambda(const LambdaExpr *E) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  for (const LambdaCapture &Capture : E->captures()) {
    // An implicit one has the location of a mention, which is yet to be read.
    if (Capture.isExplicit())
      read(Capture.getLocation());
    if (E->isInitCapture(&Capture))
      declare(llvm::cast<VarDecl>(Capture.getCapturedVar()));
  }
  const FunctionTemplateDecl *Generic = E->getDependentCallOperator();
  if (!Generic)
    routine(E->getCallOperator());
  else
    for (const FunctionDecl *Instance : Generic->specializations())
      routine(Instance);
}

Place *FlowBuilder::compute(const Expr *E) {
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return evaluate(Parens->getSubExpr());
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return evaluate(Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return evaluate(Bound->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return evaluate(Temporary->getSubExpr());
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return evaluate(List->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(Cast);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Construct);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call);
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    if (const InitListExpr *AsWritten = List->getSyntacticForm())
      for (const Expr *Element : AsWritten->inits())
        if (const auto *Designated = dyn_cast<DesignatedInitExpr>(Element))
          for (const auto &Designator : Designated->designators())
            if (Designator.isFieldDesignator())
              read(Designator.getFieldLoc());
    return List->isTransparent()
               ? evaluate(List->getInit(0))
               : list(E, SmallVector<const Expr *>(List->inits()));
  }

  const llvm::SaveAndRestore Indirect(Returning, false);
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return list(E, SmallVector<const Expr *>(List->getInitExprs()));
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return evaluate(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return evaluate(Default->getExpr());
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return evaluate(Rewritten->getSemanticForm());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return name(E, Reference->getDecl(), Reference->getLocation());
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Place *Whole = evaluate(Member->getBase());
    Place *Part = name(E, Member->getMemberDecl(), Member->getMemberLoc());
    if (!isa<FieldDecl>(Member->getMemberDecl()))
      mark(Whole, Unknown);
    return Whole && Part ? Whole : Part;
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    evaluate(Subscript->getIdx());
    return evaluate(Subscript->getBase());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    Place *P = evaluate(Unary->getSubExpr());
    return holds(E->getType()) == Holds::Nothing ? nullptr : P;
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && !Binary->isPtrMemOp()) {
    Place *Left = evaluate(Binary->getLHS());
    Place *Right = evaluate(Binary->getRHS());
    if (Binary->getOpcode() == BO_Assign)
      bind(Right, Left, E->getType());
    if (holds(E->getType()) == Holds::Nothing)
      return nullptr;
    return Binary->isCommaOp() || !Left ? Right : Left;
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    evaluate(Choice->getCond());
    const QualType T = E->isGLValue()
                           ? U.Context.getLValueReferenceType(E->getType())
                           : E->getType();
    Place *Either = holds(T) == Holds::Nothing ? nullptr : temporary();
    for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      bind(evaluate(Arm), Either, T);
    return Either;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    lambda(Lambda);
    return nullptr;
  }
  if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E)) {
    mark(evaluate(Shared->getSourceExpr()), Unknown);
    return nullptr;
  }
  return opaque(E);
}

} // namespace torchtidy::lowering::proof
