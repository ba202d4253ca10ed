//===- Gaps.cpp - Lowering the statements that Clang dropped --------------===//
//
// Text in a block that no statement covers is a gap. It is found whether or not
// Clang reported an error there: a statement that uses a broken declaration
// vanishes without one.
//
//===----------------------------------------------------------------------===//

#include "../FunctionLowering.h"
#include "../Syntax.h"
#include "Damage.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

static Stretch stretchOf(ArrayRef<Word> Text) {
  return {Text.front().Loc, Text.back().Loc};
}

/// The statements of `Gap`, and the ways in which they may leave.
void FunctionLowering::appendDropped(ArrayRef<Word> Gap, Nodes &Steps) {
  while (!Gap.empty()) {
    const ArrayRef<Word> One = firstStatement(Gap);
    Gap = Gap.drop_front(One.size());
    const Phrase Text = U.Text.expand(One);
    const auto Has = [&](tok::TokenKind Keyword) {
      return llvm::any_of(Text, [&](const Word &W) { return W.is(Keyword); });
    };
    if (!Has(tok::identifier) && !Has(tok::kw_this) && !Has(tok::kw_return))
      continue;
    // The statements after it would otherwise never run.
    if (Text.front().is(tok::kw_case))
      Steps.push_back(make(Op::Case, {make(Op::Unknown)}));
    Nodes Effects{untyped(nullptr, stretchOf(One), false)};
    LostTensorCall |= declaresTensor(Text);
    appendPossibleGuard(One, Effects);
    Steps.push_back(
        at(make(Op::Statement, Effects), {One.front().Loc, One.back().Loc}));
    const bool HasLoop =
        Has(tok::kw_for) || Has(tok::kw_while) || Has(tok::kw_switch);
    for (const auto &[Keyword, Code] :
         {std::pair(tok::kw_return, Op::Return),
          std::pair(tok::kw_throw, Op::Stop),
          std::pair(tok::kw_break, Op::Break),
          std::pair(tok::kw_continue, Op::Continue)}) {
      if (!Has(Keyword) || (HasLoop && Code != Op::Return))
        continue;
      Node *Jump =
          make(Code, Code == Op::Return ? Nodes{make(Op::Unknown)} : Nodes());
      Steps.push_back(
          Text.front().is(Keyword)
              ? Jump
              : make(Op::If, {make(Op::Unknown), Jump, make(Op::Block)}));
    }
  }
}

/// The text of `Block` ahead of each statement, and then that after the last.
std::vector<ArrayRef<Word>>
FunctionLowering::gapsIn(const CompoundStmt *Block) {
  const Stretch Whole = U.Text.inside(Block);
  ArrayRef<Word> Rest = U.Text.in(Whole);
  if (!U.hasErrors() || Rest.size() < 2)
    return {};
  // The block of a file that is cut short has no brace to close it.
  Rest = Rest.drop_front().drop_back(Rest.back().is(tok::r_brace));
  std::vector<ArrayRef<Word>> Gaps;
  for (const Stmt *S : Block->body()) {
    const Stretch Text = U.Text.within(Whole, S->getSourceRange());
    Gaps.push_back(Rest.take_while(
        [&](const Word &W) { return Text && W.Loc < Text.First; }));
    Rest = Rest.drop_while(
        [&](const Word &W) { return Text && W.Loc <= Text.Last; });
    // A statement's range leaves out its attributes.
    while (!Gaps.back().empty() && Gaps.back().back().is(tok::r_square))
      Gaps.back() = Gaps.back().drop_back(
          std::find_if(Gaps.back().rbegin(), Gaps.back().rend(),
                       [](const Word &W) {
                         return W.is(tok::semi) || W.is(tok::r_brace);
                       }) -
          Gaps.back().rbegin());
  }
  Gaps.push_back(Rest);
  return Gaps;
}

/// The text between two places in a function that none of `Parts` covers.
Node *FunctionLowering::droppedBetween(SourceRange Range,
                                       ArrayRef<SourceRange> Parts) {
  if (!U.hasErrors() || !Range.getBegin().isFileID() ||
      !Range.getEnd().isFileID() || Range.isInvalid())
    return nullptr;
  const Stretch Whole = U.Text.written(Range);
  SmallVector<Stretch> Read;
  for (const SourceRange Part : Parts)
    Read.push_back(U.Text.within(Whole, Part));
  const Phrase Rest = U.Text.in(Whole, Read);
  LostTensorCall |= hasTensorCall(U.Text.expand(Rest), {});
  if (namedIn(U.Text.expand(Rest)).empty())
    return nullptr;
  return fullExpression(havoc(Rest, {}), Range);
}

/// Clang puts an empty statement in the place of a branch that it dropped.
Node *FunctionLowering::emptyStatement(const NullStmt *S) {
  const Stretch Text = U.Text.written(S->getSemiLoc());
  if (!U.hasErrors() || !Text)
    return make(Op::Block);
  const ArrayRef<Word> Rest = U.Text.statementAt(Text.First);
  // A macro's body is not looked into, and a label's statement leaves a gap.
  if (Rest.empty() || !U.Files.isWritten(S->getSemiLoc()) ||
      Rest.front().is(tok::colon))
    return make(Op::Block);
  Nodes Steps;
  appendDropped(
      Rest.take_until([](const Word &W) { return W.is(tok::kw_else); }), Steps);
  return make(Op::Block, Steps);
}

/// Null unless the variable's type or its initialiser was lost.
Node *FunctionLowering::damagedDeclaration(const VarDecl *Variable,
                                           const DeclStmt *Whole) {
  const Expr *Init = Variable->getInit();
  const bool Typed = isTyped(Variable);
  // Also behind a smart pointer, or in an optional.
  const CXXRecordDecl *Class = recordOf(Variable->getType());
  const bool Guessed =
      isGuessed(Class) || isGuessed(recordOf(typeArgument(Class, 0)));
  if (Typed && !U.hasErrors() && !(Init && isUntyped(Init)))
    return nullptr;
  const Stretch All = U.Text.written(Whole->getSourceRange());
  const Stretch Own = U.Text.written(Variable->getSourceRange());
  const ArrayRef<Word> After = Own && U.Files.isWritten(Variable->getEndLoc())
                                   ? U.Text.in({Own.Last, All.Last})
                                   : ArrayRef<Word>();
  const bool Dropped =
      After.size() > 1 &&
      llvm::is_contained({tok::equal, tok::l_paren, tok::l_brace},
                         After[1].Kind);
  const bool Corrected = Init && isCorrected(Init, U.Context);
  Nodes Steps;
  if (Typed && !Dropped && !Corrected && !(Init && isUntyped(Init))) {
    if (!Guessed)
      return nullptr;
    Steps.push_back(declaration(Variable));
  } else if (isa_and_nonnull<LambdaExpr>(Init)) {
    Steps.push_back(declaration(Variable));
    return Steps[0];
  } else {
    // A call of an unknown function can be misread as declaring its argument.
    const bool Misread = Variable->isInvalidDecl() && !Init;
    Node *Value = untyped(Dropped || Corrected ? nullptr : Init,
                          Misread || Corrected ? All
                          : Dropped            ? stretchOf(After.drop_front())
                          : Init               ? Stretch()
                                               : Own,
                          Typed && Variable->getType()->isReferenceType());
    LostTensorCall |= isLostTensor(Variable, U.Text.in(All));
    const Kind K = Typed ? TypeOf.kindOf(Variable->getType()) : Kind::Other;
    if (Value->Code != Op::Temporary)
      Value->Type = K;
    Steps.push_back(Value);
    if (Variable->hasLocalStorage()) {
      Steps[0] = at(make(Op::Assign, {declare(Variable), Value}),
                    Variable->getSourceRange());
      Steps[0]->Flags = ir::Initialises;
    }
    if (K == Kind::Guard || K == Kind::DeviceGuard)
      appendUnknownGuards(K == Kind::Guard, Steps);
  }
  if ((!Typed || Guessed) && !Variable->isImplicit())
    appendPossibleGuard(U.Text.in(All), Steps);
  return make(Op::Sequence, Steps);
}

/// An error that left no trace in `S`, such as a cast to an unknown type or a
/// statement that a macro's body has lost, may still have changed its meaning.
Node *FunctionLowering::unexplainedError(const Stmt *S) {
  const Stretch Text = U.Text.within(BlockText, S->getSourceRange());
  SmallVector<SourceLocation> Errors = U.errorsIn(Text);
  if (isa<Expr, DeclStmt, ReturnStmt>(S))
    LostTensorCall |= losesTensorToLambda(S);
  const auto Explain = [&](Stretch Other) {
    llvm::erase_if(Errors, [&](SourceLocation Error) {
      return Other && Other.contains(Error);
    });
  };
  if (!Errors.empty()) {
    llvm::for_each(Explained, Explain);
    // A lambda's body is a function of its own.
    forEachStmt(S, [&](const Stmt *Part) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Part))
        Explain(U.Text.inside(Lambda->getCompoundStmtBody()));
      return true;
    });
  }
  if (Errors.empty())
    return nullptr;
  Explained.push_back(Text);
  Understood Read;
  forEachStmt(S, [&](const Stmt *Part) {
    if (isa<CallExpr, CXXConstructExpr, DeclRefExpr, MemberExpr>(Part))
      note(Part, Read);
    return true;
  });
  LostTensorCall |= hasTensorCall(U.Text.in(Text), Read);
  return fullExpression(havoc(U.Text.in(Text, Read.Text), {}),
                        S->getSourceRange());
}

/// Clang records a lambda's captures only for the code that it could type.
void FunctionLowering::captureByName(const LambdaExpr *E, Nodes &Fields) {
  if (!U.hasErrors() && !E->getLambdaClass()->isDependentContext())
    return;
  const Stretch Text = U.Text.written(E->getBody()->getSourceRange());
  SmallVector<const ValueDecl *> Named =
      namedIn(U.Text.expand(U.Text.in(Text)));
  forEachStmt(E->getBody(), [&](const Stmt *S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S);
        Reference && llvm::is_contained(Visible, Reference->getDecl()))
      Named.push_back(Reference->getDecl());
    return true;
  });
  auto &Added = U.CapturedByName[E->getLambdaClass()];
  for (const ValueDecl *D : Named) {
    if (isa_and_nonnull<FieldDecl>(D))
      D = nullptr;
    const StringRef Label = D ? U.IR.save(D->getName()) : "this";
    if (E->getCaptureDefault() == LCD_None ||
        (D && !Slots.contains(D) && !Captures.contains(D)) ||
        (D && D->isInvalidDecl()) ||
        llvm::any_of(Fields, [&](const Node *F) { return F->Label == Label; }))
      continue;
    const bool Copied = D && E->getCaptureDefault() == LCD_ByCopy;
    Node *Place = variable(D);
    Fields
        .emplace_back(Copied ? load(Place, D->getType().getNonReferenceType())
                             : Place)
        ->Label = Label;
    Added.emplace_back(D, Copied ? LCK_ByCopy : LCK_ByRef);
  }
}

} // namespace torchtidy::lowering
