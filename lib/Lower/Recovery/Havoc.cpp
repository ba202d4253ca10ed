//===- Havoc.cpp - Lowering code that Clang could not type ----------------===//
//
// Such code becomes a `havoc`, which may keep or change whatever it names. Its
// parts that do have a type are lowered as usual, and are its operands.
//
//===----------------------------------------------------------------------===//

#include "../FunctionLowering.h"
#include "../Syntax.h"
#include "Damage.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// The method whose `this` the code of `F` sees.
static const CXXMethodDecl *methodAround(const FunctionDecl *F) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  while (Method && Method->getParent()->isLambda())
    Method = dyn_cast<CXXMethodDecl>(Method->getParent()->getDeclContext());
  return Method && Method->isInstance() ? Method : nullptr;
}

/// A misread statement can hide a variable behind an invalid one, so a name
/// stands for all the locals that have it.
SmallVector<const NamedDecl *, 2> FunctionLowering::lookUp(StringRef Text) {
  const IdentifierInfo *Name = &U.Context.Idents.get(Text);
  SmallVector<const NamedDecl *, 2> Found;
  llvm::copy_if(Visible, std::back_inserter(Found),
                [&](const ValueDecl *D) { return D->getIdentifier() == Name; });
  if (llvm::any_of(Found, [](const Decl *D) { return !D->isInvalidDecl(); }))
    return Found;
  if (const CXXMethodDecl *Method = methodAround(Current))
    if (const NamedDecl *Member = findMember(Method->getParent(), Name))
      return Found.push_back(Member), Found;
  for (const DeclContext *Scope = Current ? Current->getDeclContext()
                                          : U.Context.getTranslationUnitDecl();
       Scope; Scope = Scope->getParent())
    if (!Scope->isFunctionOrMethod() && !Scope->isTransparentContext())
      for (const NamedDecl *D : Scope->lookup(Name))
        if (isa<VarDecl>(D) && !U.Files.isLibrary(D))
          return Found.push_back(D), Found;
  return Found;
}

/// As `lookUp`, but also with functions, types and the names of libraries.
SmallVector<const NamedDecl *, 2>
FunctionLowering::declarationsOf(StringRef Text) {
  SmallVector<const NamedDecl *, 2> Found = lookUp(Text);
  const auto Search = [&](const DeclContext *Scope) {
    for (const NamedDecl *D : Scope->lookup(&U.Context.Idents.get(Text)))
      if (!isa<UsingDecl>(D))
        Found.push_back(D->getUnderlyingDecl());
  };
  for (const DeclContext *Scope = Current ? Current->getDeclContext()
                                          : U.Context.getTranslationUnitDecl();
       Scope && Found.empty(); Scope = Scope->getParent()) {
    if (Scope->isFunctionOrMethod() || Scope->isTransparentContext())
      continue;
    Search(Scope);
    if (Scope->isFileContext())
      for (const UsingDirectiveDecl *Using : Scope->using_directives())
        Search(Using->getNominatedNamespace());
  }
  return Found;
}

/// The variables and members that `Text` names, with null for `this`.
SmallVector<const ValueDecl *> FunctionLowering::namedIn(ArrayRef<Word> Text) {
  llvm::SmallSetVector<const ValueDecl *, 8> Found;
  for (const auto [I, W] : llvm::enumerate(Text)) {
    if (W.is(tok::kw_this) && methodAround(Current) &&
        !(I + 1 < Text.size() && Text[I + 1].is(tok::arrow)))
      Found.insert(nullptr);
    if (!isUnqualified(Text, I) || W.InLibrary)
      continue;
    for (const NamedDecl *D : lookUp(W.Text))
      if (isa<VarDecl, BindingDecl, FieldDecl>(D))
        Found.insert(llvm::cast<ValueDecl>(D));
      else if (D->getAsFunction() || isa<UsingDecl, CXXRecordDecl>(D))
        Found.insert(nullptr);
  }
  return SmallVector<const ValueDecl *>(Found.getArrayRef());
}

Node *FunctionLowering::namedOperand(const ValueDecl *D) {
  if (!D) {
    Node *N = make(Op::Load, {variable(nullptr)});
    N->Type = Kind::Record;
    N->Flags = methodAround(Current)->isConst() ? 0 : ir::Mutable;
    return N;
  }
  if (D->isInvalidDecl() && !Slots.contains(D))
    return make(Op::Unknown);
  const auto *Member = dyn_cast<FieldDecl>(D);
  Node *Place = Member ? field(variable(nullptr), Member) : variable(D);
  if (Member && Member->getType()->isReferenceType())
    Place = load(Place, Member->getType());
  if (!isTyped(D)) {
    Node *N = make(Op::Load, {Place});
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && isa_and_nonnull<LambdaExpr>(Variable->getInit()))
      N->Type = Kind::Function;
    return N;
  }
  const QualType T = D->getType().getNonReferenceType();
  Node *N = load(Place, T);
  N->Element = TypeOf.elementOf(T);
  if (!T.isConstQualified() || T->isPointerType())
    N->Flags |= ir::Mutable;
  return N;
}

/// The launch whose `<<<` is at `Open`, of which only the stream is told.
Node *FunctionLowering::launchIn(ArrayRef<Word> Text, size_t Open) {
  int Depth = 0, Commas = 0;
  for (const Word &W : Text.drop_front(Open).take_until(
           [](const Word &W) { return W.is(tok::greatergreatergreater); })) {
    Depth += W.nesting();
    Commas += !Depth && W.is(tok::comma);
  }
  size_t Name = Open - 1;
  for (Depth = 0; Name && (Depth || !Text[Name].isName()); --Name)
    Depth += Text[Name].is(tok::greater) - Text[Name].is(tok::less) +
             2 * Text[Name].is(tok::greatergreater);
  Node *Unknown = make(Op::Unknown);
  Node *N = make(Op::Launch, {Unknown, Unknown, Unknown,
                              Commas < 3 ? make(Op::Empty) : Unknown});
  N->Text = U.IR.save(Text[Name].Text);
  return at(N, Text[Name].Loc);
}

/// What `Text` does to the state that no variable holds.
void FunctionLowering::appendEffects(ArrayRef<Word> Text, Nodes &Out) {
  for (const auto [I, W] : llvm::enumerate(Text)) {
    if (W.is(tok::lesslessless) && I)
      Out.push_back(launchIn(Text, I));
    if (!W.isName() || I + 1 == Text.size() || !Text[I + 1].is(tok::l_paren))
      continue;
    const bool Qualified = I > 1 && Text[I - 1].is(tok::coloncolon);
    const std::string Name =
        Qualified ? (Text[I - 2].Text + "::" + W.Text).str() : W.Text.str();
    for (const std::string &Spelling : {Name, ("torch::" + W.Text).str()})
      if (isUnqualified(Text, I) &&
          llvm::is_contained({Action::SetGradMode, Action::SetDevice,
                              Action::CheckLaunch, Action::SetDefaultDType,
                              Action::Grad},
                             U.M.action(Kind::Void, Spelling)))
        Out.push_back(at(library(Kind::Void, U.IR.save(Spelling),
                                 {make(Op::Unknown)}, false),
                         W.Loc));
  }
}

Node *FunctionLowering::havoc(ArrayRef<Word> Written, Nodes Operands) {
  const Phrase Text = U.Text.expand(Written);
  for (const ValueDecl *D : namedIn(Text))
    Operands.push_back(namedOperand(D));
  llvm::SmallSetVector<StringRef, 8> Names;
  for (const Word &W : Text)
    if (W.isName() && !W.InLibrary &&
        llvm::all_of(lookUp(W.Text),
                     [](const Decl *D) { return D->getAsFunction(); }))
      Names.insert(W.Text);
  Node *N = make(Op::Havoc, Operands, U.IR.save(llvm::join(Names, " ")));
  if (!Written.empty())
    at(N, {Written.front().Loc, Written.back().Loc});
  Nodes Steps{N};
  appendEffects(Text, Steps);
  return Steps.size() == 1 ? N : make(Op::Unknown, Steps);
}

void FunctionLowering::note(const Stmt *Typed, Understood &Read) {
  if (U.Files.isWritten(Typed->getBeginLoc()) &&
      U.Files.isWritten(Typed->getEndLoc()))
    return Read.Text.push_back(U.Text.written(Typed->getSourceRange()));
  forEachStmt(Typed, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
        Callee && Callee->getIdentifier())
      Read.Calls.push_back(Callee->getName());
    return true;
  });
}

/// Adds the largest parts of `E` that have a type.
void FunctionLowering::appendTypedParts(const Expr *E, Nodes &Out,
                                        Understood &Read) {
  llvm::SmallPtrSet<const Stmt *, 4> Printed;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Part = dyn_cast<Expr>(S);
    if (!Part)
      return false;
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->getOpcode() == BO_Shl)
      Printed.insert(Binary->getRHS());
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
        Operator && Operator->getOperator() == OO_LessLess)
      Printed.insert(Operator->getArg(1));
    if (isUntyped(Part) || isa<ParenExpr, FullExpr>(Part) ||
        Part->hasPlaceholderType())
      return true;
    // Its words say which members the code names, or that it names them all.
    if (isa<CXXThisExpr>(Part) || Part->getType()->isFunctionType())
      return false;
    Node *N = Out.emplace_back(value(Part));
    if (isa<LambdaExpr>(Part))
      N->Type = Kind::Function;
    else if (N->Type != Kind::Tensor && N->Code != Op::DType)
      N->Element = TypeOf.elementOf(Part->getType());
    if (!Printed.contains(Part) &&
        (Part->getType()->isPointerType() ||
         (Part->isLValue() && !Part->getType().isConstQualified())))
      N->Flags |= ir::Mutable;
    N->Flags &= ~ir::Editable;
    note(Part, Read);
    return false;
  });
}

Node *FunctionLowering::untyped(const Expr *E, Stretch Text, bool AsPlace) {
  // The other arguments of a library's macro, such as a lambda, are no part of
  // an error in its body.
  const bool InLibrary =
      !Text && isa<RecoveryExpr>(E) && !E->children().empty() &&
      U.Files.isLibrary(
          U.Context.getSourceManager().getSpellingLoc(E->getBeginLoc()));
  if (!Text)
    Text = U.Text.written(E->getSourceRange());
  Nodes Operands;
  Understood Read;
  if (E)
    appendTypedParts(E, Operands, Read);
  if (InLibrary)
    Read.Text.push_back(Text);
  Node *N = havoc(U.Text.in(Text, Read.Text), Operands);
  if (!E || E->containsErrors())
    LostTensorCall |=
        hasFailedCall(E) || hasTensorCall(U.Text.expand(U.Text.in(Text)), Read);
  Explained.push_back(Text);
  if (AsPlace)
    return make(Op::Temporary, {N});
  if (isa_and_nonnull<RecoveryExpr>(E))
    N->Type = TypeOf.kindOf(E->getType());
  return N;
}

} // namespace torchtidy::lowering
