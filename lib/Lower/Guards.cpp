//===- Guards.cpp - Conditions that a block tests more than once ----------===//

#include "Guards.h"
#include "Syntax.h"
#include <map>

using namespace clang;

namespace torchtidy::lowering {

static const ValueDecl *namedBy(const Stmt *S) {
  if (const auto *Reference = dyn_cast_or_null<DeclRefExpr>(S))
    return Reference->getDecl();
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(S))
    return Member->getMemberDecl();
  return nullptr;
}

static bool isStable(const Stmt *S) {
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(S))
    return Call->getMethodDecl() && Call->getMethodDecl()->isConst() &&
           isa<CXXThisExpr>(
               Call->getImplicitObjectArgument()->IgnoreParenImpCasts()) &&
           Call->getType()->isBooleanType();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S))
    return Call->isComparisonOp() || Call->getOperator() == OO_Arrow;
  return !changedOperand(S) &&
         isa<DeclRefExpr, MemberExpr, CXXThisExpr, IntegerLiteral,
             FloatingLiteral, StringLiteral, CXXNullPtrLiteralExpr, ParenExpr,
             CastExpr, UnaryOperator, BinaryOperator>(S);
}

std::optional<Test> testOf(const Expr *E, const ASTContext &Context) {
  E = E->IgnoreParenImpCasts();
  bool Stable = true;
  forEachStmt(E, [&](const Stmt *S) { return Stable &= isStable(S); });
  if (!Stable)
    return std::nullopt;
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary || !Binary->isComparisonOp())
    return Test{structureOf(E, Context)};

  // `a != b` is `!(a == b)`, `a >= b` is `!(a < b)`, and so on.
  const BinaryOperatorKind Code = Binary->getOpcode();
  Test T;
  T.Negated = Code == BO_NE || Code == BO_GE || Code == BO_LE;
  T.Structure.AddInteger(T.Negated ? BinaryOperator::negateComparisonOp(Code)
                                   : Code);
  T.Structure.AddNodeID(structureOf(Binary->getLHS(), Context));
  T.Structure.AddNodeID(structureOf(Binary->getRHS(), Context));
  return T;
}

/// Calls `Visit` on the operands of `!`, `&&` and `||`.
static void forEachAtom(const Expr *Condition,
                        llvm::function_ref<void(const Expr *)> Visit) {
  forEachStmt(Condition, [&](const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    if (isa<ParenExpr, ImplicitCastExpr, FullExpr>(S) ||
        (Unary && Unary->getOpcode() == UO_LNot) ||
        (Binary && Binary->isLogicalOp()))
      return true;
    Visit(cast<Expr>(S));
    return false;
  });
}

/// The condition on which `S` branches, or the flag from which it builds an
/// object such as `AutoGradMode`.
static const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return Choice->getCond();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S);
      Construct && Construct->getNumArgs() == 1 &&
      Construct->getArg(0)->getType()->isBooleanType())
    return Construct->getArg(0);
  if (const auto *Call = dyn_cast<CallExpr>(S);
      Call && Call->getNumArgs() == 1 && Call->getType()->isVoidType() &&
      Call->getArg(0)->getType()->isBooleanType())
    return Call->getArg(0);
  return nullptr;
}

std::vector<RepeatedTest> repeatedTests(ArrayRef<const Stmt *> Block,
                                        const ASTContext &Context) {
  std::map<llvm::FoldingSetNodeID, size_t> Known;
  std::vector<RepeatedTest> Tests;
  llvm::DenseMap<const ValueDecl *, SmallVector<unsigned>> Writes;
  for (unsigned I = 0; I < Block.size(); ++I)
    forEachStmt(Block[I], [&](const Stmt *S) {
      if (const ValueDecl *Changed = namedBy(changedOperand(S)))
        Writes[Changed].push_back(I);
      forEachAtom(conditionOf(S), [&](const Expr *Atom) {
        const std::optional<Test> T = testOf(Atom, Context);
        if (!T)
          return;
        const auto [It, New] = Known.try_emplace(T->Structure, Tests.size());
        if (New)
          Tests.push_back({*T, Atom, I, I});
        Tests[It->second].Last = I;
      });
      return !isa<LambdaExpr>(S);
    });

  llvm::erase_if(Tests, [&](const RepeatedTest &T) {
    bool Useless = T.First == T.Last;
    forEachStmt(T.Example, [&](const Stmt *S) {
      if (const auto It = Writes.find(namedBy(S)); It != Writes.end())
        Useless |= llvm::any_of(It->second, [&](unsigned I) {
          return T.First <= I && I <= T.Last;
        });
      return !Useless;
    });
    return Useless;
  });
  return Tests;
}

} // namespace torchtidy::lowering
