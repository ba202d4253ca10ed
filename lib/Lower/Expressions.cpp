//===- Expressions.cpp - Lowering expressions other than calls ------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// Skips the nodes that change neither a value nor whether it is an address.
static const Expr *skipTransparent(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    if (isUntyped(E))
      return E;
    if (const auto *Full = dyn_cast<FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bind->getSubExpr();
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else if (const auto *Subst = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
      E = Subst->getReplacement();
    else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
    else if (const auto *List = dyn_cast<InitListExpr>(E);
             List && List->isTransparent())
      E = List->getInit(0);
    else if (const auto *Cast = dyn_cast<CastExpr>(E);
             Cast && Cast->isGLValue() == Cast->getSubExpr()->isGLValue() &&
             llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_BaseToDerived,
                                 CK_UncheckedDerivedToBase, CK_Dynamic,
                                 CK_ConstructorConversion,
                                 CK_UserDefinedConversion},
                                Cast->getCastKind()))
      E = Cast->getSubExpr();
    else
      return E;
  }
}

Node *FunctionLowering::constant(const Expr *E) {
  if (isUntyped(E) || E->isValueDependent() ||
      !E->getType()->isIntegralOrEnumerationType())
    return nullptr;
  // The analysis folds operators itself; trying each level here is quadratic.
  const Expr *Core = skipTransparent(E->IgnoreParenImpCasts());
  const auto *Call = dyn_cast<CallExpr>(Core);
  Expr::EvalResult Result;
  if (isa<BinaryOperator, ConditionalOperator>(Core) ||
      (Call &&
       !(Call->getDirectCallee() && Call->getDirectCallee()->isConstexpr())) ||
      !E->EvaluateAsRValue(Result, U.Context) || Result.HasSideEffects ||
      !Result.Val.isInt() || (U.hasErrors() && isDamaged(E)))
    return nullptr;
  const llvm::APSInt &Value = Result.Val.getInt();
  const Kind K = TypeOf.kindOf(E->getType());
  if (K != Kind::DType && K != Kind::Device)
    return Value.isRepresentableByInt64() ? number(Value.getExtValue())
                                          : nullptr;

  for (const EnumConstantDecl *C :
       llvm::cast<EnumDecl>(E->getType()->getAsTagDecl())->enumerators())
    if (llvm::APSInt::isSameValue(C->getInitVal(), Value)) {
      Node *N = make(K == Kind::DType ? Op::DType : Op::Device, {},
                     U.IR.save(C->getName()));
      N->Element = dtypeFromEnumerator(C->getName());
      return N;
    }
  return nullptr;
}

Node *FunctionLowering::load(Node *Place, QualType T) {
  Node *N = make(Op::Load, {Place});
  N->Type = T->isReferenceType() ? Kind::Pointer : TypeOf.kindOf(T);
  N->Flags = TypeOf.flagsOf(T);
  return N;
}

StringRef FunctionLowering::holderName(const Expr *E) {
  const Expr *Holder = holderOf(E);
  if (!Holder)
    return {};
  StringRef Text = U.Files.text(Holder->getSourceRange());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Holder))
    return U.IR.save(Reference->getDecl()->getDeclName().getAsString());
  if (Text.empty() || Text.contains('\n'))
    Text = llvm::cast<MemberExpr>(Holder)->getMemberDecl()->getName();
  return U.IR.save(Text);
}

/// Records what a message or a fix needs to know about a tensor expression.
Node *FunctionLowering::describe(Node *N, const Expr *E) {
  N->Type = TypeOf.kindOf(E->getType());
  N->Flags |= TypeOf.flagsOf(E->getType());
  if (N->Type != Kind::Tensor && N->Code != Op::Load && N->Code != Op::Take)
    return N;
  const Expr *Written = written(E);
  const Expr *Named = movedOperand(Written) ? movedOperand(Written) : Written;
  if (isName(Named) && (N->Code == Op::Load || N->Code == Op::Take))
    N->Text = holderName(Named);
  if (N->Type != Kind::Tensor || Written->getBeginLoc().isInvalid())
    return N;
  at(N, Written->getSourceRange());
  N->Flags &= ~(ir::Editable | ir::NeedsParens | ir::Moved);
  // A conversion that is not written has the span of what it converts.
  const auto *Call = dyn_cast<CXXMemberCallExpr>(Written);
  if ((TypeOf.isFullTensor(Written->getType()) ||
       (N->is(ir::Stable) && U.find(names::StableClone))) &&
      !(Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl())) &&
      !isa<InitListExpr, CXXDefaultArgExpr, CXXDefaultInitExpr>(Written) &&
      (!isa<CXXConstructExpr>(Written) ||
       isa<CXXTemporaryObjectExpr>(Written)) &&
      Written->getBeginLoc().isFileID() && Written->getEndLoc().isFileID())
    N->Flags |= ir::Editable;
  if (needsParentheses(Written))
    N->Flags |= ir::NeedsParens;
  if (Named != Written && !N->Text.empty())
    N->Flags |= ir::Moved;
  return N;
}

/// Whether it is a real number other than zero that the compiler knows, such as
/// `0.5` or `INFINITY`. The analysis folds operators itself.
static bool isRealConstant(const Expr *E, const ASTContext &Context) {
  llvm::APFloat Known(0.0);
  return isa<FloatingLiteral, CallExpr>(E) && !E->isValueDependent() &&
         !E->containsErrors() && E->getType()->isRealFloatingType() &&
         E->EvaluateAsFloat(Known, Context) && !Known.isZero();
}

Node *FunctionLowering::value(const Expr *E) {
  const Nesting Level(*this);
  if (TooDeep)
    return make(Op::Unknown);
  E = skipTransparent(E);
  if (isUntyped(E))
    return untyped(E, {}, /*AsPlace=*/false);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return value(Temporary->getSubExpr());
  if (const auto *Literal = dyn_cast<StringLiteral>(E))
    return describe(make(Op::Text, {}, U.IR.save(Literal->getBytes())), E);
  if (Node *Constant = constant(E))
    return describe(Constant, E);
  if (isRealConstant(E, U.Context)) {
    Node *N = describe(make(Op::Unknown), E);
    N->Flags |= ir::Constant;
    return N;
  }
  if (E->getType()->isBooleanType() && !Guards.empty() &&
      isa<ImplicitCastExpr, BinaryOperator>(E))
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        !Binary || Binary->isComparisonOp())
      return condition(E);
  if (!E->isGLValue()) {
    Node *N = natural(E);
    // A copy or a conversion is described by its operand.
    return isa<CXXConstructExpr>(E) && N->Type == Kind::Tensor &&
                   N->Code != Op::Make
               ? N
               : describe(N, E);
  }
  Node *Place = natural(E);
  if (Place->Code == Op::Temporary && Place->size() == 1)
    return describe(Place->Children[0], E);
  Node *N = load(Place, E->getType());
  if (E->isXValue() && movedOperand(E) && !isScalar(N->Type))
    N->Code = Op::Take;
  return describe(N, E);
}

Node *FunctionLowering::place(const Expr *E) {
  const Nesting Level(*this);
  if (TooDeep)
    return make(Op::Unknown);
  return E->isGLValue() ? natural(E) : make(Op::Temporary, {value(E)});
}

Node *FunctionLowering::condition(const Expr *E) {
  const std::optional<Test> T =
      Guards.empty() ? std::nullopt : testOf(E, U.Context);
  const auto *Found = llvm::find_if(
      Guards, [&](const auto &G) { return T && G.first == T->Structure; });
  const Expr *Core = skipTransparent(E);
  Node *N = isUntyped(Core) ? make(Op::Unknown, {value(Core)}) : constant(Core);
  if (!N)
    N = Core->isGLValue() ? load(natural(Core), Core->getType())
                          : natural(Core);
  N->Type = Kind::Bool;
  if (Found == Guards.end())
    return N;
  const auto Orient = [&](Node *Test) {
    return T->Negated ? make(Op::Not, {Test}) : Test;
  };
  Node *Guard = make(Op::Guard, {Orient(N)});
  Guard->Number = Found->second;
  N = Orient(Guard);
  N->Type = Kind::Bool;
  return N;
}

Node *FunctionLowering::functionValue(const FunctionDecl *F) {
  if (!U.Files.isLibrary(F))
    return make(Op::Closure, {}, U.require(F));
  const FunctionDecl *Wrapped = wrappedFunction(F->getDeclContext());
  if (Wrapped)
    return functionValue(Wrapped);
  // An operator is known by its name.
  return inTorchNamespace(F) && U.M.op(plainName(F))
             ? make(Op::Text, {}, U.IR.save(plainName(F)))
             : make(Op::Unknown);
}

/// The place of a variable, or of `this` when `D` is null.
Node *FunctionLowering::variable(const ValueDecl *D) {
  if (const auto Capture = Captures.find(D); Capture != Captures.end()) {
    Node *Field =
        make(Op::Field, {make(Op::This)}, D ? U.IR.save(D->getName()) : "this");
    const LambdaCaptureKind How = Capture->second;
    return How == LCK_ByRef || How == LCK_This
               ? load(Field, U.Context.VoidPtrTy)
               : Field;
  }
  if (!D)
    return make(Op::This);
  if (const auto *Part = dyn_cast<BindingDecl>(D); Part && Part->getBinding())
    return place(Part->getBinding());
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    return make(Op::Temporary, {functionValue(F)});
  Node *Place = nullptr;
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (const auto It = Slots.find(D); It != Slots.end()) {
    Place = make(Op::Local);
    Place->Number = It->second;
  } else if (!Variable || !Variable->hasGlobalStorage()) {
    return make(Op::Unknown);
  } else if (U.Files.isLibrary(D)) {
    // A library's tag object, such as nullopt, None or Ellipsis.
    const CXXRecordDecl *Tag = recordOf(D->getType());
    if (!Tag || !Tag->getIdentifier() || !D->getType().isConstQualified())
      return make(Op::Unknown);
    return make(Op::Temporary,
                {Tag->getName() == "nullopt_t"
                     ? make(Op::Empty)
                     : make(Op::Text, {}, U.IR.save(D->getName()))});
  } else {
    Place = make(Op::Global, {}, U.require(D));
  }
  return D->getType()->isReferenceType() ? load(Place, D->getType()) : Place;
}

Node *FunctionLowering::field(Node *Object, const FieldDecl *Member) {
  Node *N = make(Op::Field, {Object});
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getParent());
  N->On = Class ? TypeOf.kindOf(Class) : Kind::Other;
  if (N->On == Kind::Tuple)
    N->Number = Member->getFieldIndex();
  else if (N->On == Kind::Record || Member->getName().empty())
    N->Name = U.IR.save(qualifiedName(Member));
  else
    N->Name = U.IR.save(Member->getName());
  N->Type = TypeOf.kindOf(Member->getType());
  N->Flags = U.flagsOf(Member) & (ir::Private | ir::InHeader | ir::OfModule);
  return N;
}

Node *FunctionLowering::opaque(const Expr *E) {
  Nodes Operands;
  for (const Stmt *Child : E->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      Operands.push_back(value(Operand));
  return make(Op::Unknown, Operands);
}

/// Programs count on 8 and 16 bits wrapping around.
static bool wrapsEarly(QualType Integer, const ASTContext &Context) {
  return Context.getTypeSize(Integer) < 32;
}

Node *FunctionLowering::cast(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_IntegralCast:
    if (wrapsEarly(E->getType(), U.Context) &&
        U.Context.getTypeSize(Operand->getType()) >
            U.Context.getTypeSize(E->getType())) {
      const auto Wrapped = E->isValueDependent()
                               ? std::nullopt
                               : E->getIntegerConstantExpr(U.Context);
      return Wrapped ? number(Wrapped->getExtValue()) : opaque(E);
    }
    if (U.Context.getTypeSize(Operand->getType()) == 64 &&
        U.Context.getTypeSize(E->getType()) == 32)
      return at(make(Op::Narrow, {value(Operand)}), E->getSourceRange());
    // One comparison after such a cast tests both ends of a range.
    if (const auto *Part = dyn_cast<ImplicitCastExpr>(E);
        (!Part || Part->isPartOfExplicitCast()) &&
        E->getType()->isUnsignedIntegerType() &&
        Operand->getType()->isSignedIntegerType())
      return make(Op::Binary, {value(Operand), number(0)}, "unsigned");
    return value(Operand);
  case CK_LValueToRValue:
    if (Node *Asked = imageMember(Operand))
      return Asked;
    return value(Operand);
  case CK_FunctionToPointerDecay:
  case CK_NoOp:
    return value(Operand);
  case CK_IntegralToFloating:
    return isa<IntegerLiteral>(Operand) &&
                   !llvm::cast<IntegerLiteral>(Operand)->getValue()
               ? number(0)
               : opaque(E);
  case CK_IntegralToBoolean:
    return make(Op::Binary, {value(Operand), number(0)}, "!=");
  case CK_IntegralToPointer:
    // Such as the default stream's other names.
    if (Node *Constant = constant(Operand))
      return Constant;
    return opaque(E);
  case CK_NullToPointer:
    return make(Op::Empty);
  case CK_BitCast: {
    Node *N = value(Operand);
    if (N->Code == Op::Library && N->On == Kind::Tensor &&
        Operand->getType()->isVoidPointerType()) {
      N->Element = TypeOf.elementOf(E->getType());
      N->Flags |= ir::Reinterprets;
    }
    if (E->getType()->isVoidPointerType()) {
      N = make(Op::Erase, {N});
      N->Element = TypeOf.elementOf(Operand->getType());
    }
    return N;
  }
  case CK_ArrayToPointerDecay:
    if (TypeOf.kindOf(Operand->getType()) == Kind::String)
      return value(Operand);
    return library(Kind::List, "data", {value(Operand)}, false);
  default:
    return opaque(E);
  }
}

Node *FunctionLowering::unary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return E->getType()->isFunctionPointerType() ||
                   E->getType()->isMemberFunctionPointerType()
               ? value(Operand)
               : place(Operand);
  case UO_Deref:
    return Operand->getType()->isFunctionPointerType() ? place(Operand)
                                                       : value(Operand);
  case UO_LNot:
    return make(Op::Not, {condition(Operand)});
  case UO_Minus:
    return make(Op::Binary, {number(0), value(Operand)}, "-");
  default:
    if (!E->isIncrementDecrementOp())
      return opaque(E);
    if (Operand->getType()->isPointerType())
      return library(Kind::Pointer, "operator++", {value(Operand)},
                     E->isGLValue());
    Node *N = make(Op::Update, {place(Operand), number(1)},
                   !Operand->getType()->isIntegerType() ||
                           wrapsEarly(Operand->getType(), U.Context)
                       ? ""
                   : E->isIncrementOp() ? "+"
                                        : "-");
    N->Number = E->isPostfix();
    return N;
  }
}

Node *FunctionLowering::binary(const BinaryOperator *E) {
  const Expr *Left = E->getLHS();
  const Expr *Right = E->getRHS();
  if (E->isLogicalOp()) {
    Node *First = condition(Left);
    return make(E->getOpcode() == BO_LAnd ? Op::And : Op::Or,
                {First, condition(Right)});
  }
  if (E->isCommaOp()) {
    Node *First = natural(Left);
    return make(Op::Sequence, {First, natural(Right)});
  }
  if (E->getOpcode() == BO_Assign)
    return assign(place(Left), value(Right), E, Left);
  if (E->isAssignmentOp()) {
    const bool OfIntegers = Left->getType()->isIntegerType() &&
                            !wrapsEarly(Left->getType(), U.Context) &&
                            Right->getType()->isIntegerType();
    Node *Operand = value(Right);
    return make(Op::Update, {place(Left), Operand},
                OfIntegers ? E->getOpcodeStr().drop_back() : "");
  }
  if (E->getType()->isPointerType() && Left->getType()->isPointerType())
    return library(Kind::Pointer, "operator+", {value(Left), value(Right)},
                   false);
  // Any member may be the one that is written or handed on.
  if (E->isPtrMemOp() && !isScalar(TypeOf.kindOf(E->getType()))) {
    Nodes Operands;
    libraryArguments(nullptr, {Left, Right}, Operands);
    Operands[0]->Flags |= E->getType().isConstQualified() ? 0 : ir::Mutable;
    return library(Kind::Other, "operator.*", Operands, E->isGLValue());
  }
  if (Left->getType()->isRealFloatingType() || E->isPtrMemOp())
    return opaque(E);
  Node *N = make(Op::Binary, {value(Left), value(Right)}, E->getOpcodeStr());
  N->Element = TypeOf.elementOf(E->getType());
  return E->getOpcode() == BO_Mul ? at(N, E->getSourceRange()) : N;
}

Node *FunctionLowering::closure(const LambdaExpr *E) {
  Nodes Fields;
  for (const auto [Capture, Given] :
       llvm::zip(E->captures(), E->capture_inits())) {
    const Expr *Init = Given;
    if (!Init || Capture.capturesVLAType())
      continue;
    // A template leaves the copy to its instances.
    if (const auto *List = dyn_cast<ParenListExpr>(Init);
        List && List->getNumExprs() == 1)
      Init = List->getExpr(0);
    Node *Field = Fields.emplace_back(
        Capture.getCaptureKind() == LCK_ByRef ? place(Init) : value(Init));
    Field->Label = Capture.capturesThis()
                       ? "this"
                       : U.IR.save(Capture.getCapturedVar()->getName());
    if (Capture.getCaptureKind() != LCK_ByCopy || E->isInitCapture(&Capture) ||
        Field->Type != Kind::Tensor)
      continue;
    const SourceLocation Loc = Capture.isImplicit() ? E->getCaptureDefaultLoc()
                                                    : Capture.getLocation();
    const bool IsEditable = Loc.isFileID() && !Field->is(ir::Stable);
    at(Field, Loc)->Flags = ir::Captured | (IsEditable ? ir::Editable : 0) |
                            (Capture.isImplicit() ? ir::Implicit : 0);
    Field->Text = Field->Label;
  }
  captureByName(E, Fields);
  // Library code that takes a generic lambda calls one instantiation of it.
  const FunctionDecl *Body = E->getCallOperator();
  if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator();
      Generic && !Generic->specializations().empty())
    Body = *Generic->specializations().begin();
  return at(make(Op::Closure, Fields, U.require(Body)),
            E->getIntroducerRange());
}

Node *FunctionLowering::natural(const Expr *E) {
  const Nesting Level(*this);
  if (TooDeep)
    return make(Op::Unknown);
  E = skipTransparent(E);
  if (isUntyped(E))
    return untyped(E, {}, E->isGLValue());
  if (Node *Constant = constant(E))
    return E->isGLValue() ? make(Op::Temporary, {Constant}) : Constant;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
    Node *Place = variable(Reference->getDecl());
    return E->isGLValue() ? Place : load(Place, E->getType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return variable(Member->getMemberDecl());
    Node *N = field(receiverPlace(Member->getBase()), Field);
    return Field->getType()->isReferenceType() ? load(N, Field->getType()) : N;
  }
  if (isa<CXXThisExpr>(E))
    return variable(nullptr);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Node *N = make(Op::Temporary, {value(Temporary->getSubExpr())});
    N->Flags = Temporary->getExtendingDecl() ? ir::Extended : 0;
    return N;
  }
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
    return launch(Launch);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return at(
        library(Kind::Void, "delete", {value(Delete->getArgument())}, false),
        E->getSourceRange());
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Construct);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return unary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    const auto Arm = [&](const Expr *A) {
      return E->isGLValue() ? place(A) : value(A);
    };
    Node *Test = condition(Choice->getCond());
    Node *Then = Arm(Choice->getTrueExpr());
    return make(Op::Choose, {Test, Then, Arm(Choice->getFalseExpr())});
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Subscript->getBase()->IgnoreParenImpCasts();
    const bool IsArray = Base->getType()->isArrayType();
    Node *Pixels = imageMember(Base);
    return library(IsArray ? Kind::List : Kind::Pointer, "operator[]",
                   {Pixels ? Pixels : value(Base), value(Subscript->getIdx())},
                   true);
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return closure(Lambda);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return aggregate(E->getType(), SmallVector<const Expr *>(List->inits()));
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return aggregate(E->getType(),
                     SmallVector<const Expr *>(List->getInitExprs()));
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return value(List->getSubExpr());
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    Node *Object = make(Op::New);
    return New->getInitializer() && !New->isArray()
               ? initialise(Object, New->getAllocatedType(),
                            New->getInitializer())
               : Object;
  }
  if (isa<StringLiteral>(E))
    return make(Op::Temporary, {value(E)});
  if (const auto *Real = dyn_cast<FloatingLiteral>(E);
      Real && Real->getValue().isZero())
    return number(0);
  if (isa<CXXNullPtrLiteralExpr>(E) ||
      (isa<CXXScalarValueInitExpr>(E) && E->getType()->isPointerType()))
    return make(Op::Empty);
  if (isa<CXXThrowExpr>(E))
    return make(Op::Stop);
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return make(Op::Unknown, {statement(Block->getSubStmt())});
  if (isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, CXXNoexceptExpr,
          PseudoObjectExpr>(E))
    return make(Op::Unknown);
  return opaque(E);
}

} // namespace torchtidy::lowering
