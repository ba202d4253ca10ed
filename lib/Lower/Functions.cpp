//===- Functions.cpp - Lowering signatures and initialisers ---------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// Each level of C++ nesting takes two or three of these. Real code stays under
/// 150, and at this depth every later pass fits a 1 MB thread stack.
static constexpr unsigned MaxDepth = 1000;

FunctionLowering::Nesting::Nesting(FunctionLowering &L) : L(L) {
  L.TooDeep |= ++L.Depth > MaxDepth;
}

Node *FunctionLowering::make(Op Code, ArrayRef<Node *> Children,
                             StringRef Name) {
  Node *N = U.IR.make(Code, Children);
  N->Name = Name;
  return N;
}

Node *FunctionLowering::number(int64_t Value) {
  Node *N = make(Op::Int);
  N->Number = Value;
  return N;
}

Node *FunctionLowering::at(Node *N, SourceRange Range) {
  N->Where = U.Files.span(Range);
  return N;
}

static void addOverridden(UnitLowering &U, const CXXMethodDecl *Method,
                          SmallVectorImpl<Node *> &Out) {
  for (const CXXMethodDecl *Base : Method->overridden_methods()) {
    Out.push_back(U.attribute("overrides", U.keyOf(Base)));
    addOverridden(U, Base, Out);
  }
}

Node *FunctionLowering::memberInitialiser(const CXXCtorInitializer *I) {
  const Expr *Init = I->getInit();
  Node *Effect = nullptr;
  if (const auto *List = dyn_cast<ParenListExpr>(Init);
      List && I->getMember()) {
    Effect = untyped(List, U.Text.written(I->getSourceRange()), false);
  } else if (const FieldDecl *Member = I->getMember()) {
    Effect = initialise(field(make(Op::This), Member), Member->getType(), Init);
    if (Effect->Code == Op::Assign)
      at(Effect,
         I->isWritten() ? I->getSourceRange() : Member->getSourceRange())
          ->Text = U.IR.save(Member->getName());
  } else if (const auto *Base =
                 dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
             Base && TypeOf.kindOf(Base->getType()) == Kind::Record) {
    Effect =
        buildAt(make(Op::This), Base->getType(),
                {Base->getArgs(), Base->getNumArgs()}, Base->getConstructor());
    // The object already has its class.
    if (Effect->Code == Op::Construct)
      Effect->Text = {};
  } else if (isUntyped(Init)) {
    Effect = untyped(Init, U.Text.written(I->getSourceRange()), false);
  } else {
    Effect = opaque(Init->IgnoreImplicit());
  }
  return fullExpression(Effect, I->getSourceRange());
}

Node *FunctionLowering::function(const FunctionDecl *F) {
  Current = F;
  Nodes Children;
  uint32_t Flags = U.flagsOf(F);
  for (const ParmVarDecl *P : F->parameters()) {
    Node *Param = Children.emplace_back(make(Op::Param));
    Param->Number = Slots[P] = SlotCount++;
    Visible.push_back(P);
    if (isTyped(P)) {
      Param->Type = TypeOf.kindOf(P->getType());
      Param->Flags = TypeOf.flagsOf(P->getType()) & ir::Stable;
      if (TypeOf.leadsToTensors(P->getType()))
        Param->On = Kind::Tensor;
      const CXXRecordDecl *Class =
          Param->Type == Kind::Owner
              ? recordOf(TypeOf.pointeeOf(P->getType().getNonReferenceType()))
              : recordOf(P->getType());
      if (Class && TypeOf.kindOf(Class) == Kind::Record &&
          findBase(Class, names::ModuleClass))
        Param->Name = U.require(Class);
    }
    Param->Text = U.IR.save(P->getName());
    if (P->hasDefaultArg())
      Param->Flags |= ir::Implicit;
    // A holder passes its arguments on, so no visible call fills these in.
    if (const Expr *Default =
            (Flags & ir::OfModule) && isTyped(P) ? P->getInit() : nullptr;
        Default && !isUntyped(Default))
      if (Node *Given = value(Default);
          Given->Code == Op::Int || Given->Code == Op::Empty)
        U.IR.setChildren(*Param, {Given});
    if (P->getType()->isReferenceType())
      Param->Flags |= ir::IsPlace;
    if (P->getType()->isLValueReferenceType() &&
        !P->getType().getNonReferenceType().isConstQualified())
      Param->Flags |= ir::Mutable;
    at(Param, P->getSourceRange());
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F)) {
    const CXXRecordDecl *Class = Method->getParent();
    if (Class->isLambda()) {
      Flags |= ir::Lambda | ir::Internal;
      for (const LambdaCapture &C : Class->captures())
        if (C.capturesVariable() || C.capturesThis())
          Captures[C.capturesThis() ? nullptr : C.getCapturedVar()] =
              C.getCaptureKind();
      for (const auto &Capture : U.CapturedByName.lookup(Class))
        Captures.insert(Capture);
      for (const ValueDecl *Captured : llvm::make_first_range(Captures))
        if (Captured)
          Visible.push_back(Captured);
    } else {
      Children.push_back(U.attribute("class", U.require(Class)));
    }
    addOverridden(U, Method, Children);
    Flags |= (Method->isInstance() ? ir::HasThis : 0) |
             (Method->isVirtual() ? ir::Virtual : 0) |
             (isa<CXXConstructorDecl>(F) ? ir::Constructor : 0) |
             (isa<CXXDestructorDecl>(F) ? ir::Destructor : 0);
  }
  if (const FunctionDecl *Pattern =
          F->isDependentContext() ? F : F->getTemplateInstantiationPattern()) {
    const ir::Span S = U.Files.span(Pattern->getLocation());
    Children.push_back(U.attribute(Pattern == F ? "template" : "pattern",
                                   U.IR.save(S.File + ":" + Twine(S.Begin))));
  }
  Children.push_back(U.attribute(
      "last-line", U.IR.save(Twine(U.Files.span(F->getEndLoc()).Line))));

  if (U.Testing.isTestCode(F))
    Children.push_back(
        U.attribute("test", U.Testing.isTest(F) ? "case" : "helper"));
  const bool TakesTensor = llvm::any_of(
      Children, [](const Node *P) { return P->Type == Kind::Tensor; });
  const bool BuildsModule = (Flags & ir::Constructor) && (Flags & ir::OfModule);
  for (Node *Anchor :
       {TakesTensor || BuildsModule ? U.Files.bodyAnchor(F->getBody())
                                    : nullptr,
        U.Context.getLangOpts().CUDA || (TakesTensor && !isa<CXXMethodDecl>(F))
            ? U.Files.includeAnchor(F->getBeginLoc())
            : nullptr})
    if (Anchor)
      Children.push_back(Anchor);

  // An absent header may have made it a name for LibTorch's class.
  for (const SourceLocation Error :
       U.errorsIn(U.Text.written(F->getSourceRange())))
    LostTensorCall |=
        llvm::any_of(U.Text.in({Error, Error}),
                     [](const Word &W) { return W.Text == "Tensor"; });

  Nodes Body;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F)) {
    SmallVector<SourceRange> Written;
    for (const CXXCtorInitializer *I : Constructor->inits()) {
      Body.push_back(memberInitialiser(I));
      if (I->isWritten())
        Written.push_back(I->getSourceRange());
    }
    // An instance has the signature of the declaration in its class.
    const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
    if (const FunctionTypeLoc Signature =
            (Pattern ? Pattern : F)->getFunctionTypeLoc();
        Signature && !F->isDefaulted())
      if (Node *Lost = droppedBetween(
              {Signature.getRParenLoc(), F->getBody()->getBeginLoc()}, Written))
        Body.push_back(Lost);
  }
  Body.push_back(statement(F->getBody()));
  Children.push_back(Body.size() == 1 ? Body[0] : make(Op::Block, Body));

  Node *N = at(make(Op::Function, Children, U.keyOf(F)), F->getLocation());
  N->Text = U.IR.save(qualifiedName(F));
  N->Label = U.IR.save(F->getDeclName().getAsString());
  if (!F->isInvalidDecl())
    N->Type = TypeOf.kindOf(F->getReturnType());
  N->Number = SlotCount;
  N->Flags = Flags | (F->getReturnType()->isReferenceType() ? ir::IsPlace : 0);
  return TooDeep ? nullptr : N;
}

Node *FunctionLowering::defaultMember(const FieldDecl *Member) {
  Node *Target = field(make(Op::This), Member);
  if (!isTyped(Member))
    return make(Op::Unknown);
  if (const Expr *Init = Member->getInClassInitializer())
    return initialise(Target, Member->getType(), Init);
  if (Member->hasInClassInitializer() || !Member->getType()->isRecordType())
    return make(Op::Unknown);
  return buildAt(Target, Member->getType(), {});
}

/// Clang defines an implicit constructor only if the unit happens to use it.
Node *FunctionLowering::defaults(const CXXRecordDecl *Record) {
  Nodes Body;
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (TypeOf.kindOf(Base.getType()) == Kind::Record) {
      Node *Effect = buildAt(make(Op::This), Base.getType(), {});
      Effect->Text = {};
      Body.push_back(fullExpression(Effect, Base.getSourceRange()));
    }
  for (const FieldDecl *Member : Record->fields()) {
    Node *Effect = at(defaultMember(Member), Member->getSourceRange());
    if (Effect->Code == Op::Assign)
      Effect->Text = U.IR.save(Member->getName());
    Body.push_back(fullExpression(Effect, Member->getSourceRange()));
  }
  Node *N = make(Op::Function,
                 {U.attribute("class", U.keyOf(Record)), make(Op::Block, Body)},
                 U.requireDefaults(Record));
  N->Text = U.IR.save(qualifiedName(Record));
  N->Number = SlotCount;
  N->Flags = (U.flagsOf(Record) & ~ir::Private) | ir::HasThis |
             ir::Constructor | ir::Implicit;
  if (llvm::any_of(Record->fields(), [&](const FieldDecl *Member) {
        return Member->hasInClassInitializer() &&
               TypeOf.involvesTorch(Member->getType());
      }))
    N->Flags |= ir::UsesTorch;
  return TooDeep ? nullptr : at(N, Record->getLocation());
}

Node *FunctionLowering::global(const VarDecl *Variable) {
  const VarDecl *Definition = Variable->getDefinition();
  if (!Definition)
    return nullptr;
  Nodes Children;
  // A static local is initialised where it is declared.
  if (const Expr *Init = Definition->getInit();
      Init && !Definition->isStaticLocal())
    Children.push_back(
        fullExpression(initialise(make(Op::Global, {}, U.keyOf(Variable)),
                                  Definition->getType(), Init),
                       Definition->getSourceRange()));
  // A variable whose initialiser was dropped is not as its constructor left it.
  if (const Stretch Own = U.Text.written(Definition->getSourceRange());
      U.hasErrors() && Own)
    if (const ArrayRef<Word> Rest = U.Text.statementAt(Own.Last);
        Rest.size() > 1 && (Rest[1].is(tok::equal) || Rest[1].nesting() > 0))
      Children.clear();
  Node *N = make(Op::Variable, Children, U.keyOf(Variable));
  N->Text = U.IR.save(qualifiedName(Variable));
  N->Type = TypeOf.kindOf(Definition->getType());
  N->Number = SlotCount;
  N->Flags = U.flagsOf(Definition) |
             (Definition->getType().isConstQualified() ? ir::Constant : 0);
  return TooDeep ? nullptr : at(N, Definition->getLocation());
}

} // namespace torchtidy::lowering
