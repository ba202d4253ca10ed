//===- Statements.cpp - Lowering statements -------------------------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// Each split doubles the work for the rest of its block.
static constexpr unsigned MaxSplitsPerBlock = 3;

Node *FunctionLowering::fullExpression(Node *Effect, SourceRange Range) {
  return at(make(Op::Statement, {Effect}), Range);
}

Node *FunctionLowering::declare(const VarDecl *Variable) {
  Node *N = make(Op::Declare);
  N->Number = Slots[Variable] = SlotCount++;
  N->Text = U.IR.save(Variable->getName());
  if (isTyped(Variable))
    N->Type = TypeOf.kindOf(Variable->getType());
  if (N->Type == Kind::Record && !Variable->getType()->isReferenceType())
    if (const CXXRecordDecl *Class = recordOf(Variable->getType());
        Class->hasDefinition() && Class->getDestructor() &&
        Class->getDestructor()->isUserProvided())
      N->Name = U.require(Class->getDestructor());
  return at(N, Variable->getLocation());
}

Node *FunctionLowering::declaration(const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  if (Variable->hasGlobalStorage()) {
    if (!Init || !Variable->isStaticLocal())
      return make(Op::Unknown);
    const StringRef Key = U.require(Variable);
    return make(
        Op::Static,
        {initialise(make(Op::Global, {}, Key), Variable->getType(), Init)},
        Key);
  }
  Node *Target = declare(Variable);
  if (!Init)
    return Target;
  Nodes Steps{initialise(Target, Variable->getType(), Init)};
  if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holding =
              Part->getBinding() ? Part->getHoldingVar() : nullptr)
        Steps.push_back(declaration(Holding));
  return Steps.size() == 1 ? Steps[0] : make(Op::Sequence, Steps);
}

/// Labels become siblings of the statements that they mark.
void FunctionLowering::appendStatement(const Stmt *S, Nodes &Out) {
  while (S) {
    if (const auto *Case = dyn_cast<SwitchCase>(S)) {
      const auto *Valued = dyn_cast<CaseStmt>(Case);
      Out.push_back(!Valued ? make(Op::Case)
                            : make(Op::Case, {Valued->getRHS()
                                                  ? make(Op::Unknown)
                                                  : value(Valued->getLHS())}));
      S = Case->getSubStmt();
    } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
      Out.push_back(make(Op::Label, {}, U.IR.save(Label->getName())));
      S = Label->getSubStmt();
    } else {
      Out.push_back(statement(S));
      return;
    }
  }
}

Node *FunctionLowering::declarations(const DeclStmt *S) {
  Nodes Steps;
  for (const Decl *D : S->decls()) {
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      Steps.push_back(guardLookalike(F));
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable)
      continue;
    Node *Damaged = damagedDeclaration(Variable, S);
    Steps.push_back(Damaged ? Damaged : declaration(Variable));
    Visible.push_back(Variable);
    if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
      llvm::append_range(Visible, Parts->bindings());
  }
  return at(make(Op::Statement, Steps), S->getSourceRange());
}

Node *FunctionLowering::expressionStatement(const Expr *E) {
  Nodes Steps{discarded(E)};
  const Expr *Core = E->IgnoreImplicit();
  if (isa<RecoveryExpr>(Core) || (isUntyped(Core) && Core->containsErrors()) ||
      (U.hasErrors() && isGuessed(Core->getReferencedDeclOfCallee())) ||
      (isa<CallExpr>(Core) &&
       isGuessed(llvm::cast<CallExpr>(Core)->getCalleeDecl())))
    appendPossibleGuard(U.Text.in(U.Text.written(E->getSourceRange())), Steps);
  Node *N = at(make(Op::Statement, Steps), E->getSourceRange());
  U.Files.noteEnd(*N, E->getSourceRange());
  return N;
}

Node *FunctionLowering::compound(const CompoundStmt *Block) {
  const SmallVector<const Stmt *> Statements(Block->body());
  const Stretch Text = U.Text.inside(Block);
  const llvm::SaveAndRestore Innermost(BlockText, Text ? Text : BlockText);
  return block(Statements,
               U.hasErrors() ? gapsIn(Block) : std::vector<ArrayRef<Word>>());
}

Node *FunctionLowering::block(ArrayRef<const Stmt *> Statements,
                              ArrayRef<ArrayRef<Word>> Gaps) {
  std::vector<RepeatedTest> Tests;
  const bool HasLabels = llvm::any_of(Statements, [](const Stmt *S) {
    return isa_and_nonnull<SwitchCase, LabelStmt>(S);
  });
  if (!HasLabels)
    Tests = repeatedTests(Statements, U.Context);

  // A split holds the rest of the block, so each opens a new list.
  SmallVector<std::pair<Node *, Nodes>> Open(1);
  SmallVector<std::pair<unsigned, unsigned>> Expiry;
  const auto *Next = Tests.data();
  for (unsigned I = 0; I < Statements.size(); ++I) {
    if (!Gaps.empty())
      appendDropped(Gaps[I], Open.back().second);
    for (; Next != Tests.data() + Tests.size() && Next->First == I; ++Next) {
      if (Open.size() > MaxSplitsPerBlock ||
          llvm::is_contained(llvm::make_first_range(Guards),
                             Next->What.Structure))
        continue;
      Guards.emplace_back(Next->What.Structure, ++GuardCount);
      Expiry.emplace_back(Next->Last, GuardCount);
      Node *Split = make(Op::Split, {condition(Next->Example)});
      Split->Number = GuardCount;
      Open.emplace_back(Split, Nodes());
    }
    appendStatement(Statements[I], Open.back().second);
    if (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Statements[I])) {
      Node &Lowered = *Open.back().second.back();
      U.Files.noteInsertionPoint(Lowered, Statements[I]->getSourceRange());
      Lowered.Flags |= HasLabels ? 0 : ir::MayDeclare;
    }
    if (Node *Doubt = Gaps.empty() ? nullptr : unexplainedError(Statements[I]))
      Open.back().second.push_back(Doubt);
    llvm::erase_if(Guards, [&](const auto &Guard) {
      return llvm::is_contained(Expiry, std::pair(I, Guard.second));
    });
  }
  if (!Gaps.empty())
    appendDropped(Gaps.back(), Open.back().second);
  while (Open.size() > 1) {
    const auto [Split, Rest] = Open.pop_back_val();
    U.IR.setChildren(*Split, {Split->Children[0], make(Op::Block, Rest)});
    Open.back().second.push_back(Split);
  }
  return make(Op::Block, Open[0].second);
}

Node *FunctionLowering::ifStatement(const IfStmt *If) {
  Nodes Steps;
  appendStatement(If->getInit(), Steps);
  appendStatement(If->getConditionVariableDeclStmt(), Steps);
  Node *Test = If->getCond() ? condition(If->getCond()) : make(Op::Unknown);
  // An instance has an empty statement for the branch that it discards.
  const auto Branch = [&](const Stmt *S) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
    const bool Discarded =
        If->isConstexpr() && Current && Current->isTemplateInstantiation() &&
        (isa_and_nonnull<NullStmt>(S) || (Block && Block->body_empty()));
    return statement(Discarded ? nullptr : S);
  };
  Node *Then = Branch(If->getThen());
  Steps.push_back(at(make(Op::If, {Test, Then, Branch(If->getElse())}),
                     {If->getBeginLoc(), If->getRParenLoc()}));
  return Steps.size() == 1 ? Steps[0] : make(Op::Block, Steps);
}

Node *FunctionLowering::returnStatement(const ReturnStmt *Return) {
  Nodes Result;
  if (const Expr *E = Return->getRetValue())
    Result.push_back(Current && Current->getReturnType()->isReferenceType()
                         ? place(E)
                         : value(E));
  return at(make(Op::Return, Result), Return->getSourceRange());
}

Node *FunctionLowering::statement(const Stmt *S) {
  const Nesting Level(*this);
  if (!S || TooDeep)
    return make(Op::Block);
  if (isa<Expr, ReturnStmt>(S) && isCorrected(S, U.Context)) {
    Nodes Steps;
    appendDropped(U.Text.in(U.Text.written(S->getSourceRange())), Steps);
    return make(Op::Block, Steps);
  }
  if (const auto *E = dyn_cast<Expr>(S))
    return expressionStatement(E);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    return declarations(Declarations);
  const size_t Outside = Visible.size();
  Node *N = scope(S);
  Visible.truncate(Outside);
  return N;
}

Node *FunctionLowering::scope(const Stmt *S) {
  if (const auto *Compound = dyn_cast<CompoundStmt>(S))
    return compound(Compound);
  if (const auto *Empty = dyn_cast<NullStmt>(S))
    return emptyStatement(Empty);
  if (const auto *If = dyn_cast<IfStmt>(S))
    return ifStatement(If);
  if (const auto *For = dyn_cast<ForStmt>(S))
    return forLoop(For);
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return rangeLoop(For);
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return loop(S, While->getConditionVariable() ? nullptr : While->getCond(),
                {While->getConditionVariableDeclStmt(), While->getBody()},
                nullptr);
  if (const auto *Do = dyn_cast<DoStmt>(S)) {
    // The `do { } while (0)` of a macro is a block that `break` can leave.
    if (const Node *Test = constant(Do->getCond()); Test && !Test->Number)
      return make(Op::Switch, {make(Op::Unknown),
                               make(Op::Block, {make(Op::Case),
                                                statement(Do->getBody())})});
    Node *N = loop(S, Do->getCond(), {Do->getBody()}, nullptr);
    N->Flags |= ir::TestsLast;
    return N;
  }
  if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    Nodes Steps;
    appendStatement(Switch->getInit(), Steps);
    appendStatement(Switch->getConditionVariableDeclStmt(), Steps);
    Node *Selector = value(Switch->getCond());
    Steps.push_back(
        make(Op::Switch, {Selector, isa<CompoundStmt>(Switch->getBody())
                                        ? statement(Switch->getBody())
                                        : block(Switch->getBody())}));
    return make(Op::Block, Steps);
  }
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return returnStatement(Return);
  if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    Nodes Parts{statement(Try->getTryBlock())};
    markTrial(U.IR, *Parts[0]);
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
      Parts.push_back(statement(Try->getHandler(I)->getHandlerBlock()));
    Node *N = make(Op::Try, Parts);
    N->Flags = U.Testing.expectsThrow(Try) ? ir::Discarded : 0;
    N->Number = reportsThrow(Try);
    return N;
  }
  if (const auto *Goto = dyn_cast<GotoStmt>(S))
    return make(Op::Goto, {}, U.IR.save(Goto->getLabel()->getName()));
  if (isa<BreakStmt, ContinueStmt>(S))
    return make(isa<BreakStmt>(S) ? Op::Break : Op::Continue);
  if (isa<SwitchCase, LabelStmt>(S))
    return block(S);
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return statement(Captured->getCapturedStmt());
  // Attributes, OpenMP directives and the like wrap ordinary statements.
  return block(SmallVector<const Stmt *>(S->children()));
}

} // namespace torchtidy::lowering
