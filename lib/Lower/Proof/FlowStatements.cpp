//===- FlowStatements.cpp - The flows in functions and statements ---------===//

#include "../Syntax.h"
#include "FlowBuilder.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torchtidy::lowering::proof {

void FlowBuilder::build(ArrayRef<const NamedDecl *> Roots) {
  Routine &Initialisers = F.Routines.emplace_back();
  Initialisers.Complete = true;
  Current = &Initialisers;
  for (const NamedDecl *D : Roots) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      routine(Function);
    else if (const auto *Global = dyn_cast<VarDecl>(D);
             Global && !Global->isStaticLocal() && !variable(Global) &&
             Global->getAnyInitializer())
      PendingValues.emplace_back(Global, Global->getAnyInitializer());
  }
  while (!PendingFunctions.empty() || !PendingValues.empty()) {
    ++Now;
    if (PendingValues.empty()) {
      Current = PendingFunctions.back();
      PendingFunctions.pop_back();
      function(*Current);
    } else {
      const auto [D, Init] = PendingValues.back();
      PendingValues.pop_back();
      Current = &Initialisers;
      initialise(D, Init);
    }
  }
  settleMoves();
  if (!SetsDefaultDType && !Defaulted.empty() &&
      !Source.occursUnderConditional(names::SetDefaultDType) &&
      !Source.occursInHeader(names::SetDefaultDType))
    for (Place *P : Defaulted)
      P->Type = DType::Float32;
}

void FlowBuilder::function(Routine &R) {
  const FunctionDecl *Function = R.Decl;
  for (const FunctionDecl *Declaration : Function->redecls()) {
    read(Declaration->getLocation());
    for (const ParmVarDecl *Parameter : Declaration->parameters())
      read(Parameter->getLocation());
  }
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    read(Pattern->getLocation());
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  // A base from a library may call any method of the class that it is given.
  if (Method)
    for (const CXXBaseSpecifier &Base : Method->getParent()->bases())
      if (const CXXRecordDecl *Class = recordOf(Base.getType());
          Class && U.Files.isLibrary(Class))
        lend(Base.getType());
  if (!Function->getBody() || Function->isDependentContext() ||
      U.hasErrors(Function))
    return;
  R.Complete = true;
  const llvm::SaveAndRestore Outside(UnderInferenceGuard);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *I : Constructor->inits()) {
      ++Now;
      read(I->getMemberLocation());
      if (const FieldDecl *Member = I->getAnyMember())
        initialise(Member, I->getInit());
      else
        mark(evaluate(I->getInit()), Unknown);
    }
  statement(Function->getBody());
}

void FlowBuilder::initialise(const ValueDecl *D, const Expr *Init) {
  const QualType T = D->getType();
  Place *Value = T->isReferenceType() ? evaluate(Init) : use(Init, Use::Kept);
  bind(Value, variable(D), T);
}

void FlowBuilder::declare(const VarDecl *Variable) {
  read(Variable->getLocation());
  Place *P = variable(Variable);
  if (Variable->hasAttr<CleanupAttr>())
    mark(P, Unknown);
  if (const Expr *Init = Variable->getInit())
    initialise(Variable, Init);
  else
    mark(P, Undefined);
  const auto *Parts = dyn_cast<DecompositionDecl>(Variable);
  if (!Parts)
    return;
  for (const BindingDecl *Part : Parts->bindings()) {
    read(Part->getLocation());
    if (const VarDecl *Holding = Part->getHoldingVar())
      declare(Holding);
    Place *Object = evaluate(Part->getBinding());
    bind(Object, variable(Part),
         U.Context.getLValueReferenceType(
             Part->getType().getNonReferenceType().getUnqualifiedType()));
  }
}

void FlowBuilder::block(const CompoundStmt *Block) {
  const llvm::SaveAndRestore Scoped(UnderInferenceGuard);
  const size_t Outer = Assigned.size();
  for (const Stmt *S : Block->body()) {
    statement(S);
    const auto *E = dyn_cast<Expr>(S);
    const auto *Store =
        E ? dyn_cast<CXXOperatorCallExpr>(E->IgnoreImplicit()) : nullptr;
    if (Store && Store->getOperator() == OO_Equal)
      if (const auto *Name = dyn_cast<DeclRefExpr>(Store->getArg(0)))
        Assigned.push_back(Places.lookup(Name->getDecl()->getCanonicalDecl()));
  }
  Assigned.truncate(Outer);
}

void FlowBuilder::loop(ArrayRef<const Stmt *> Head, const Stmt *Body) {
  Loops.push_back({++Now, ~Time()});
  for (const Stmt *Part : Head)
    statement(Part);
  Loops.back().BodyStart = ++Now;
  statement(Body);
  Loops.pop_back();
}

void FlowBuilder::statement(const Stmt *S) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!S)
    return;
  if (Depth > MaxDepth) {
    Current->Complete = false;
    return;
  }
  ++Now;
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    const QualType T = Current->Decl->getReturnType();
    const llvm::SaveAndRestore Direct(Returning, !T->isReferenceType());
    const Expr *Value = Return->getRetValue();
    Place *P = Returning ? use(Value, Use::Returned) : evaluate(Value);
    bind(P, result(Current->Decl), T);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    block(Block);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    statement(For->getInit());
    loop({For->getConditionVariableDeclStmt(), For->getCond(), For->getInc()},
         For->getBody());
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    statement(Each->getInit());
    borrow(Each->getRangeInit());
    loop({Each->getRangeStmt(), Each->getBeginStmt(), Each->getEndStmt(),
          Each->getCond(), Each->getInc(), Each->getLoopVarStmt()},
         Each->getBody());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    loop({While->getConditionVariableDeclStmt(), While->getCond()},
         While->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    loop({Do->getCond()}, Do->getBody());
  } else if (isa<IfStmt, SwitchStmt, SwitchCase, LabelStmt, GotoStmt,
                 IndirectGotoStmt, BreakStmt, ContinueStmt, NullStmt,
                 AttributedStmt, CXXTryStmt, CXXCatchStmt>(S)) {
    Current->Jumps |= isa<LabelStmt>(S);
    if (isa<SwitchCase>(S))
      std::fill(Assigned.begin(), Assigned.end(), nullptr);
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(S);
        Handler && Handler->getExceptionDecl()) {
      read(Handler->getExceptionDecl()->getLocation());
      mark(variable(Handler->getExceptionDecl()), Unknown);
    }
    const llvm::SaveAndRestore Guarded(Tries, Tries + isa<CXXTryStmt>(S));
    for (const Stmt *Child : S->children())
      statement(Child);
  } else {
    // Coroutines, assembly and OpenMP's directives.
    Current->Complete = false;
  }
}

/// A move leaves its variable undefined, unless nothing can see that.
void FlowBuilder::settleMoves() {
  for (const Move &M : Moves) {
    const History H = Histories.lookup(M.From);
    const auto *Variable = dyn_cast_or_null<VarDecl>(M.From->Local);
    if (!Variable || !Variable->hasLocalStorage() ||
        holds(Variable->getType()) != Holds::Values || H.Last != M.Operand ||
        H.SharesStatement || H.Referenced || M.From->Users.size() > 1 ||
        M.From->Users[0]->Jumps || M.From->Born < M.LoopBody)
      mark(M.From, Undefined);
  }
}

} // namespace torchtidy::lowering::proof
