//===- Loops.cpp - Lowering loops -----------------------------------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;
using ir::Op;

namespace {
/// The variable that a loop steps through, and by how much if that is known.
struct Counting {
  const Expr *Counter = nullptr;
  int64_t Stride = 0;
};
} // namespace

/// For `++i`, `i -= 2`, `i = i + 2` and their like.
static Counting stepOf(const Stmt *S, const ASTContext &Context) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const Expr *Counter = E ? changedOperand(E->IgnoreParens()) : nullptr;
  if (!Counter || E->isInstantiationDependent() || !isName(Counter) ||
      !Counter->getType()->isIntegerType())
    return {};
  if (const auto *Unary = dyn_cast<UnaryOperator>(E->IgnoreParens()))
    return {Counter, Unary->isIncrementOp() ? 1 : -1};
  const auto *Sum = cast<BinaryOperator>(E->IgnoreParens());
  if (Sum->getOpcode() == BO_Assign)
    Sum = dyn_cast<BinaryOperator>(Sum->getRHS()->IgnoreParenImpCasts());
  if (!Sum ||
      structureOf(Sum->getLHS(), Context) != structureOf(Counter, Context))
    return {Counter};
  const auto Amount = Sum->getRHS()->getIntegerConstantExpr(Context);
  const int64_t Size =
      Amount && Amount->isSignedIntN(32) ? Amount->getExtValue() : 0;
  const BinaryOperatorKind Code = Sum->getOpcode();
  return {Counter, Code == BO_Add || Code == BO_AddAssign   ? Size
                   : Code == BO_Sub || Code == BO_SubAssign ? -Size
                                                            : 0};
}

/// A loop without a step of its own may have one among its statements.
static Counting countingOf(const Stmt *Whole, const Expr *Condition,
                           const Stmt *Body, const Expr *Step,
                           const ASTContext &Context) {
  const auto Mentions = [&](const Stmt *In, const Expr *Counter, bool Changed) {
    const llvm::FoldingSetNodeID Wanted = structureOf(Counter, Context);
    unsigned Count = 0;
    forEachStmt(In, [&](const Stmt *S) {
      const Expr *E = Changed ? changedOperand(S) : dyn_cast<Expr>(S);
      Count += isa_and_nonnull<DeclRefExpr, MemberExpr>(E) &&
               structureOf(E, Context) == Wanted;
      return true;
    });
    return Count;
  };
  Counting Found = stepOf(Step, Context);
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Body);
  bool Skips = false;
  if (!Step && Condition && Block) {
    for (const Stmt *S : Block->body())
      if (const Counting One = stepOf(S, Context);
          One.Stride && Mentions(Condition, One.Counter, /*Changed=*/false))
        Found = One;
    forEachStmt(Block, [&](const Stmt *S) {
      Skips |= isa<ContinueStmt>(S);
      return Found.Counter;
    });
  }
  if (Found.Counter &&
      (Skips || Mentions(Whole, Found.Counter, /*Changed=*/true) != 1))
    return {Step ? Found.Counter : nullptr};
  return Found;
}

Node *FunctionLowering::loop(const Stmt *Whole, const Expr *Condition,
                             ArrayRef<const Stmt *> Body, const Expr *Step,
                             Node *Counter, Node *Test) {
  // Numbers that the loop computes are unknown in every iteration. Variables
  // declared inside it have no slot yet.
  Nodes Changed;
  llvm::DenseSet<const ValueDecl *> Seen;
  forEachStmt(Whole, [&](const Stmt *S) {
    const auto *Reference = dyn_cast_or_null<DeclRefExpr>(changedOperand(S));
    if (Reference && Reference->getType()->isIntegerType() &&
        !Reference->getType()->isBooleanType() &&
        Slots.contains(Reference->getDecl()) &&
        Seen.insert(Reference->getDecl()).second)
      Changed.push_back(place(Reference));
    return true;
  });
  const Counting Counts =
      Counter ? Counting{nullptr, Test != nullptr}
              : countingOf(Whole, Condition, Body.back(), Step, U.Context);
  if (!Counter)
    Counter = Counts.Counter ? place(Counts.Counter) : make(Op::Empty);
  if (!Test)
    Test = Condition ? condition(Condition) : make(Op::Unknown);
  Nodes Statements;
  for (const Stmt *S : Body)
    appendStatement(S, Statements);
  Node *Next = statement(Step);
  if (const auto *For = dyn_cast<ForStmt>(Whole); For && !Step) {
    SmallVector<SourceRange> Parts;
    for (const Stmt *Part : For->children())
      if (Part)
        Parts.push_back(Part->getSourceRange());
    if (Node *Lost =
            droppedBetween({For->getLParenLoc(), For->getRParenLoc()}, Parts))
      Next = Lost;
  }
  Node *N = make(Op::Loop, {Test, make(Op::Block, Statements), Next, Counter,
                            make(Op::Change, Changed)});
  N->Number = Counts.Stride;
  return at(N, Whole->getBeginLoc());
}

Node *FunctionLowering::forLoop(const ForStmt *For) {
  Nodes Steps;
  appendStatement(For->getInit(), Steps);
  Steps.push_back(loop(
      For, For->getConditionVariable() ? nullptr : For->getCond(),
      {For->getConditionVariableDeclStmt(), For->getBody()}, For->getInc()));
  return make(Op::Block, Steps);
}

/// As `for (auto i = first, end = last; i < end; ++i)`.
Node *FunctionLowering::countedLoop(const CXXForRangeStmt *For,
                                    const CallExpr *Range) {
  const VarDecl *Element = For->getLoopVariable();
  const auto Initial = [&](Node *Variable, const Expr *Given) {
    return make(
        Op::Statement,
        {make(Op::Assign, {Variable, Given ? value(Given) : number(0)})});
  };
  Nodes Steps;
  appendStatement(For->getInit(), Steps);
  Node *End = make(Op::Declare), *EndAgain = make(Op::Local);
  End->Number = EndAgain->Number = SlotCount++;
  const unsigned Count = Range->getNumArgs();
  Steps.push_back(Initial(End, Range->getArg(Count - 1)));
  Steps.push_back(
      Initial(declare(Element), Count > 1 ? Range->getArg(0) : nullptr));
  Visible.push_back(Element);
  Node *Test = make(Op::Binary,
                    {load(variable(Element), Element->getType()),
                     load(EndAgain, Element->getType())},
                    "<");
  Steps.push_back(
      loop(For, nullptr, {For->getBody()}, nullptr, variable(Element), Test));
  return make(Op::Block, Steps);
}

/// How many elements are in the braces that `For` goes through, or zero.
static unsigned bracedCount(const CXXForRangeStmt *For) {
  const auto *Range = dyn_cast_or_null<CXXStdInitializerListExpr>(
      For->getRangeInit() ? For->getRangeInit()->IgnoreImplicit() : nullptr);
  const auto *List =
      Range ? dyn_cast<InitListExpr>(Range->getSubExpr()->IgnoreImplicit())
            : nullptr;
  return List && For->getBeginStmt() ? List->getNumInits() : 0;
}

/// Whether copies of a loop's body can stand for the loop, at a linear cost.
static bool canBeCopied(const Stmt *Body) {
  bool Can = true;
  forEachStmt(Body, [&](const Stmt *S) {
    Can &= !isa<BreakStmt, ContinueStmt>(S);
    return !isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
  });
  forEachStmt(Body, [&](const Stmt *S) {
    const auto *Inner = dyn_cast<CXXForRangeStmt>(S);
    return Can &= !isa<LabelStmt>(S) && !(Inner && bracedCount(Inner));
  });
  return Can;
}

/// As one copy of the body for each element. What it shows of a tensor then
/// holds afterwards, and the phases of a training loop stay apart.
Node *FunctionLowering::listedLoop(const CXXForRangeStmt *For, unsigned Count) {
  Nodes Steps, Body;
  appendStatement(For->getInit(), Steps);
  appendStatement(For->getRangeStmt(), Steps);
  const auto *Range = llvm::cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  Node *Position =
      declare(llvm::cast<VarDecl>(For->getBeginStmt()->getSingleDecl()));
  appendStatement(For->getLoopVarStmt(), Body);
  appendStatement(For->getBody(), Body);
  for (unsigned I = 0; I < Count; ++I) {
    Node *Element =
        library(Kind::List, "operator[]",
                {load(variable(Range), Range->getType().getNonReferenceType()),
                 number(I)},
                /*IsPlace=*/true);
    Node *Start = make(Op::Assign, {Position, Element});
    Start->Flags = ir::Initialises;
    Steps.push_back(
        make(Op::Block, {make(Op::Statement, {Start}), make(Op::Block, Body)}));
  }
  return make(Op::Block, Steps);
}

Node *FunctionLowering::rangeLoop(const CXXForRangeStmt *For) {
  constexpr unsigned MaxTensors = 12, MaxPhases = 3;
  if (const unsigned Count = bracedCount(For);
      Count && isTyped(For->getLoopVariable()) && canBeCopied(For->getBody())) {
    const QualType T = For->getLoopVariable()->getType().getNonReferenceType();
    const bool IsPhase = T->isBooleanType() || T->isEnumeralType() ||
                         TypeOf.kindOf(T) == Kind::String;
    if (Count <= (TypeOf.leadsToTensors(T) ? MaxTensors
                  : IsPhase                ? MaxPhases
                                           : 0))
      return listedLoop(For, Count);
  }
  const auto *Range = dyn_cast_or_null<CallExpr>(
      For->getRangeInit() ? written(For->getRangeInit()) : nullptr);
  if (Range && Range->getDirectCallee() && Range->getNumArgs() &&
      freeName(Range->getDirectCallee()) == names::IntegerRange &&
      isTyped(For->getLoopVariable()) &&
      For->getLoopVariable()->getType()->isIntegerType())
    return countedLoop(For, Range);
  Nodes Steps;
  appendStatement(For->getInit(), Steps);
  appendStatement(For->getRangeStmt(), Steps);
  // `begin()` stands for "this iteration's element", so it goes in the body.
  const VarDecl *Element = For->getLoopVariable();
  if (isTyped(Element) && Element->getType()->isIntegerType()) {
    Steps.push_back(declare(Element));
    Visible.push_back(Element);
    Steps.push_back(
        loop(For, nullptr, {For->getBody()}, nullptr, variable(Element)));
  } else {
    Steps.push_back(loop(
        For, nullptr,
        {For->getBeginStmt(), For->getLoopVarStmt(), For->getBody()}, nullptr));
    Steps.back()->On = TypeOf.kindOf(Element->getType());
  }
  return make(Op::Block, Steps);
}

} // namespace torchtidy::lowering
