//===- Tests.cpp - Tests, and code that is meant to throw -----------------===//

#include "Tests.h"
#include "Syntax.h"
#include "Types.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

bool Tests::isFromMacro(SourceLocation Loc, Trait Is) const {
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc))
    if (SM.isMacroBodyExpansion(Loc) &&
        M.has(Lexer::getImmediateMacroName(Loc, SM, Context.getLangOpts()), Is))
      return true;
  return false;
}

bool Tests::isTest(const FunctionDecl *F) const {
  // The macro also writes functions of its own, with their bodies.
  return F->getBody() && F->getBody()->getBeginLoc().isFileID() &&
         isFromMacro(F->getTypeSpecStartLoc(), Trait::OpensTest);
}

void Tests::note(const FunctionDecl *F) {
  if (!isTest(F))
    return;
  Files.insert(SM.getFileID(F->getBody()->getBeginLoc()));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    for (const CXXBaseSpecifier &Base : Method->getParent()->bases())
      if (const CXXRecordDecl *Fixture = Base.getType()->getAsCXXRecordDecl())
        Fixtures.insert(Fixture);
}

bool Tests::isInTestFile(SourceLocation Loc) const {
  return Files.contains(SM.getFileID(SM.getExpansionLoc(Loc)));
}

bool Tests::isTestCode(const FunctionDecl *F) const {
  return isTest(F) || Fixtures.contains(F->getDeclContext()) ||
         (isInTestFile(F->getLocation()) &&
          (!F->isExternallyVisible() || F->getParentFunctionOrMethod()));
}

bool Tests::fails(const CXXCatchStmt *Handler) const {
  return isFromMacro(Handler->getBeginLoc(), Trait::FailsTest) ||
         llvm::any_of(
             Handler->getHandlerBlock()->children(), [&](const Stmt *S) {
               const auto *E = dyn_cast<Expr>(S);
               const auto *Call = E ? dyn_cast<CallExpr>(written(E)) : nullptr;
               return isFromMacro(S->getBeginLoc(), Trait::FailsTest) ||
                      (E && isa<CXXThrowExpr>(written(E))) ||
                      (Call && Call->getDirectCallee() &&
                       Call->getDirectCallee()->isNoReturn());
             });
}

/// Whether it at most sets a flag, or returns as if all were well.
static bool isQuiet(const CXXCatchStmt *Handler) {
  bool Quiet = true;
  forEachStmt(Handler->getHandlerBlock(), [&](const Stmt *S) {
    if (const auto *Return = dyn_cast<ReturnStmt>(S);
        Return && Return->getRetValue()) {
      const auto *Truth =
          dyn_cast<CXXBoolLiteralExpr>(written(Return->getRetValue()));
      Quiet &= Truth && Truth->getValue();
    }
    return Quiet &= !isa<CallExpr>(S);
  });
  return Quiet;
}

/// Whether it passes the throw on as a success, as in `threw = true;`.
static bool approves(const CXXCatchStmt *Handler) {
  bool Approves = false;
  forEachStmt(Handler->getHandlerBlock(), [&](const Stmt *S) {
    const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(S);
    Approves |= Truth && Truth->getValue();
    return true;
  });
  return Approves;
}

/// Whether it runs code that its function was given.
static bool callsParameter(const CXXTryStmt *Try) {
  bool Calls = false;
  forEachStmt(Try->getTryBlock(), [&](const Stmt *S) {
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
    if (Operator && Operator->getOperator() == OO_Call) {
      const Expr *Callee = written(Operator->getArg(0));
      if (const Expr *Moved = movedOperand(Callee))
        Callee = written(Moved);
      const CXXRecordDecl *Class = recordOf(Callee->getType());
      const auto *Name = dyn_cast<DeclRefExpr>(Callee);
      Calls |= Name && isa<ParmVarDecl>(Name->getDecl()) && Class &&
               (Class->isLambda() || Class->isInStdNamespace());
    }
    return !Calls;
  });
  return Calls;
}

bool Tests::expectsThrow(const CXXTryStmt *Try) const {
  const SourceLocation Begin = Try->getBeginLoc();
  // One call of a macro gives all of it, as with `EXPECT_THROW`.
  const bool Wraps =
      Begin.isMacroID() &&
      SM.getExpansionLoc(Begin) == SM.getExpansionLoc(Try->getEndLoc());
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I) {
    const CXXCatchStmt *Handler = Try->getHandler(I);
    if (!fails(Handler) &&
        (isInTestFile(Begin) || (Wraps && SM.isInSystemMacro(Begin)) ||
         (Wraps && isQuiet(Handler))))
      return true;
  }
  return false;
}

bool reportsThrow(const CXXTryStmt *Try) {
  for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
    if (isQuiet(Try->getHandler(I)) && approves(Try->getHandler(I)))
      return callsParameter(Try);
  return false;
}

void markTrial(ir::Unit &IR, Node &Block) {
  SmallVector<Node *> Steps(Block.Children);
  const auto Last = llvm::find_if(llvm::reverse(Steps), [](const Node *Step) {
    bool HasTensor = false;
    ir::walk(*Step,
             [&](const Node &N) { HasTensor |= N.Type == Kind::Tensor; });
    return HasTensor;
  });
  if (Last == Steps.rend() || (*Last)->Code != ir::Op::Statement ||
      !(*Last)->size())
    return;
  // It may be cast to `void`.
  const Node *Dropped = (*Last)->Children[0];
  if ((Dropped->Code != ir::Op::Temporary &&
       Dropped->Code != ir::Op::Unknown) ||
      Dropped->size() != 1 || (*Dropped)[0].Type != Kind::Tensor)
    return;
  *Last = IR.make(ir::Op::Try, {*Last});
  (*Last)->Flags = ir::Discarded;
  IR.setChildren(Block, Steps);
}

} // namespace torchtidy::lowering
