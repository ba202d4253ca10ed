//===- Calls.cpp - Lowering calls -----------------------------------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Model/Parameters.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

static QualType templateArgument(const FunctionDecl *F) {
  const TemplateArgumentList *List = F->getTemplateSpecializationArgs();
  return List && List->size() > 0 &&
                 List->get(0).getKind() == TemplateArgument::Type
             ? List->get(0).getAsType()
             : QualType();
}

static bool mayChange(QualType Parameter) {
  // A template takes a pointer by reference, and can still write through it.
  if (Parameter->isReferenceType() &&
      Parameter->getPointeeType()->isPointerType() &&
      mayChange(Parameter->getPointeeType()))
    return true;
  return (Parameter->isLValueReferenceType() || Parameter->isPointerType()) &&
         !Parameter->getPointeeType().isConstQualified();
}

/// Whether it makes something like a `std::pair<int, Tensor &>`.
static bool keepsReferences(const FunctionDecl *Callee) {
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      isa<CXXConstructorDecl>(Callee) ? cast<CXXMethodDecl>(Callee)->getParent()
                                      : recordOf(Callee->getReturnType()));
  const auto IsReference = [](const TemplateArgument &A) {
    return A.getKind() == TemplateArgument::Type &&
           A.getAsType()->isReferenceType();
  };
  return Made && llvm::any_of(Made->getTemplateArgs().asArray(),
                              [&](const TemplateArgument &A) {
                                return A.getKind() == TemplateArgument::Pack
                                           ? llvm::any_of(A.pack_elements(),
                                                          IsReference)
                                           : IsReference(A);
                              });
}

Node *FunctionLowering::receiverPlace(const Expr *Object) {
  return Object->getType()->isPointerType() ? value(Object) : place(Object);
}

Node *FunctionLowering::library(Kind On, StringRef Name,
                                ArrayRef<Node *> Operands, bool IsPlace) {
  Node *N = make(Op::Library, Operands, Name);
  N->On = On;
  N->Flags = IsPlace ? ir::IsPlace : 0;
  return N;
}

Node *FunctionLowering::assign(Node *Target, Node *Source, const Expr *Whole,
                               const Expr *Named) {
  Node *N = at(make(Op::Assign, {Target, Source}), Whole->getSourceRange());
  N->Text = holderName(Named);
  if (Named->getEndLoc().isFileID())
    N->Number = U.Files.span(Named->getEndLoc()).End;
  if (isName(Named) && TypeOf.kindOf(Named->getType()) == Kind::Tensor)
    N->Flags |= ir::WholeTensor;
  return N;
}

/// A tuple of references, which an assignment writes through.
static const CallExpr *tieOf(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(written(E));
  return Call && Call->getDirectCallee() &&
                 llvm::is_contained({"std::tie", "std::forward_as_tuple"},
                                    freeName(Call->getDirectCallee()))
             ? Call
             : nullptr;
}

Node *FunctionLowering::unpack(const CallExpr *Tie, Node *Source,
                               const Expr *Whole) {
  Node *Tuple = make(Op::Declare);
  Tuple->Number = SlotCount++;
  Nodes Steps{make(Op::Assign, {Tuple, Source})};
  Steps[0]->Flags = ir::Initialises;
  for (const auto [Index, Part] : llvm::enumerate(Tie->arguments())) {
    Node *Local = make(Op::Local);
    Local->Number = Tuple->Number;
    Node *Element = make(Op::Field, {Local});
    Element->Number = Index;
    Node *Taken = load(Element, Part->getType());
    Taken->Code = Op::Take;
    Steps.push_back(tieOf(Part) ? unpack(tieOf(Part), Taken, Whole)
                                : assign(place(Part), Taken, Whole, Part));
  }
  return make(Op::Sequence, Steps);
}

Node *FunctionLowering::assignment(const CallExpr *E, const Expr *Target,
                                   const Expr *Source) {
  if (const CallExpr *Tie = tieOf(Target))
    return unpack(Tie, value(Source), E);

  const auto *Sum = dyn_cast<CXXOperatorCallExpr>(written(Source));
  if (Sum && Sum->getNumArgs() == 2 &&
      TypeOf.kindOf(Target->getType()) == Kind::Tensor &&
      (Sum->getOperator() == OO_Plus || Sum->getOperator() == OO_Minus))
    for (unsigned Side : {0, 1}) {
      const Expr *Term = Sum->getArg(1 - Side);
      if (TypeOf.kindOf(Term->getType()) != Kind::Tensor ||
          structureOf(Sum->getArg(Side), U.Context) !=
              structureOf(Target, U.Context))
        continue;
      Node *N = assign(place(Target), value(Term), E, Target);
      N->Code = Op::Accumulate;
      N->Name = U.IR.save(plainName(Sum->getDirectCallee()));
      return N;
    }
  return assign(place(Target), value(Source), E, Target);
}

void FunctionLowering::userArguments(const FunctionDecl *Callee, Arguments Args,
                                     Nodes &Out) {
  for (unsigned I = 0;
       I < std::max<size_t>(Args.size(), Callee->getNumParams()); ++I) {
    const ParmVarDecl *P =
        I < Callee->getNumParams() ? Callee->getParamDecl(I) : nullptr;
    const Expr *Arg = I < Args.size() ? Args[I] : nullptr;
    if (!Arg && P->hasDefaultArg() && !P->hasUninstantiatedDefaultArg() &&
        !P->hasUnparsedDefaultArg())
      Arg = P->getDefaultArg();
    if (!Arg) {
      Out.push_back(make(Op::Unknown));
      continue;
    }
    // A reference parameter gets the place under the load, or a temporary.
    Node *N = Out.emplace_back(value(Arg));
    if (P && mayChange(P->getType()))
      N->Flags |= ir::Mutable;
    if (P && !takesTemporary(Callee, I))
      N->Flags &= ~ir::Editable;
    if (P && P->getType()->isReferenceType() && N->Code == Op::Take) {
      N->Code = Op::Load;
      N->Flags |= N->Type == Kind::Tensor ? 0 : ir::Moved;
    }
    N->Label = P ? U.IR.save(P->getName()) : "";
  }
}

Node *FunctionLowering::userCall(const CallExpr *E, const FunctionDecl *Callee,
                                 const Expr *Object, Arguments Args) {
  Nodes Operands;
  if (Object)
    Operands.push_back(receiverPlace(Object));
  userArguments(Callee, Args, Operands);
  Node *N =
      make(Op::Call, Operands, U.matters(Callee) ? U.require(Callee) : "");
  N->Flags = U.flagsOf(Callee) & ir::OfModule;
  N->Text = U.IR.save(plainName(Callee));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee); Method && Object) {
    const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
    N->Flags |= ir::HasThis | (Method->isConst() ? ir::Constant : 0);
    if (Method->isVirtual() && !(Member && Member->hasQualifier()))
      N->Flags |= ir::Virtual;
  }
  return N;
}

void FunctionLowering::libraryArguments(const FunctionDecl *Callee,
                                        Arguments Args, Nodes &Out) {
  for (const auto [I, Arg] : llvm::enumerate(Args)) {
    Node *N = value(Arg);
    N = Out.emplace_back(N->Code == Op::Erase ? N->Children[0] : N);
    // The first number in `{{1.0, 2.0}}` or `Scalar(1.0)` gives the type.
    bool Searching = N->Type != Kind::Tensor && N->Code != Op::DType;
    forEachStmt(Arg, [&](const Stmt *S) {
      if (!Searching || !isa<Expr>(S))
        return false;
      const DType Element = TypeOf.elementOf(llvm::cast<Expr>(S)->getType());
      // The type of a number that comes from a guess is a guess too.
      if (Element != DType::Unknown && U.hasErrors() &&
          llvm::cast<Expr>(S)->getType()->isArithmeticType() && isDamaged(S))
        return Searching = false;
      if (Element != DType::Unknown) {
        // `(char *)t.data_ptr<float>()` does not ask the tensor for chars.
        if (isa<CastExpr>(S) && N->Code == Op::Library &&
            N->On == Kind::Tensor && N->Element != Element &&
            llvm::cast<Expr>(S)->getType()->isPointerType())
          N->Flags |= ir::Reinterprets;
        N->Element = Element;
        N->Flags |=
            TypeOf.flagsOf(llvm::cast<Expr>(S)->getType()) & ir::Reallocates;
      }
      Searching =
          Element == DType::Unknown &&
          isa<CXXConstructExpr, InitListExpr, CXXStdInitializerListExpr,
              CastExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(S);
      return Searching;
    });
    if (isa<CXXDefaultArgExpr>(Arg))
      N->Flags |= ir::Implicit;
    if (!Callee)
      continue;
    if (I >= Callee->getNumParams()) {
      if (Callee->isVariadic() && mayChange(Arg->getType()))
        N->Flags |= ir::Mutable;
      continue;
    }
    N->Label = U.IR.save(Callee->getParamDecl(I)->getName());
    if (mayChange(Callee->getParamDecl(I)->getType()))
      N->Flags |= ir::Mutable;
    if (!takesTemporary(Callee, I) || keepsReferences(Callee))
      N->Flags &= ~ir::Editable;
  }
}

/// Free functions whose meaning lies in their template arguments.
Node *FunctionLowering::libraryIdiom(const CallExpr *E,
                                     const FunctionDecl *Callee,
                                     Arguments Args) {
  const std::string Name = freeName(Callee);
  if (const Expr *Operand = movedOperand(E))
    return place(Operand);
  if (Name == "__builtin_expect")
    return value(Args[0]);
  if (Name == "std::make_shared" || Name == "std::make_unique")
    return buildAt(make(Op::New), templateArgument(Callee), Args);
  if (Name == "std::get" && Args.size() == 1) {
    const TemplateArgument &Which =
        Callee->getTemplateSpecializationArgs()->get(0);
    if (TypeOf.kindOf(Args[0]->getType()) == Kind::Wrapper)
      return place(Args[0]);
    if (Which.getKind() != TemplateArgument::Integral)
      return nullptr;
    Node *N = make(Op::Field, {place(Args[0])});
    N->Number = Which.getAsIntegral().getExtValue();
    return N;
  }
  if (Name == "Function::apply") {
    const CXXRecordDecl *Class = recordOf(
        typeArgument(llvm::cast<CXXMethodDecl>(Callee)->getParent(), 0));
    if (!Class || !Class->hasDefinition())
      return nullptr;
    for (const CXXMethodDecl *Method : Class->methods())
      if (plainName(Method) == names::Forward) {
        Nodes Operands;
        libraryArguments(nullptr, Args, Operands);
        return make(Op::Apply, Operands, U.require(Method));
      }
  }
  return nullptr;
}

Node *FunctionLowering::libraryCall(const CallExpr *E,
                                    const FunctionDecl *Callee,
                                    const Expr *Object, Arguments Args) {
  Nodes Operands;
  if (!Object) {
    if (Node *Idiom = libraryIdiom(E, Callee, Args))
      return Idiom;
    libraryArguments(Callee, Args, Operands);
    Node *N = library(Kind::Void, U.IR.save(freeName(Callee)), Operands, false);
    N->Element = TypeOf.elementOf(templateArgument(Callee));
    return N;
  }

  // An image's size and step are objects with operators of their own.
  if (Node *Asked = Object->getType()->isRecordType() &&
                            llvm::cast<CXXMethodDecl>(Callee)->isConst()
                        ? imageMember(Object)
                        : nullptr)
    return Asked;

  // The written type knows best: shared_ptr's operators live in obscure bases.
  const auto *Method = llvm::cast<CXXMethodDecl>(Callee);
  const bool ByPointer = Object->getType()->isPointerType();
  QualType Written = Object->IgnoreParenImpCasts()->getType();
  if (ByPointer && Written->isPointerType())
    Written = Written->getPointeeType();
  Kind On = TypeOf.kindOf(Written);
  if (On == Kind::Record || On == Kind::Other)
    On = TypeOf.kindOf(Method->getParent());
  StringRef Name = U.IR.save(plainName(Callee));
  // The old spelling; without a type, `data` is another function.
  if (On == Kind::Tensor && Name == names::Data &&
      E->getType()->isPointerType())
    Name = names::DataPointer;
  const std::optional<Action> Does = U.M.action(On, Name);
  if (Does == Action::Assign && !ByPointer && Args.size() == 1 &&
      !(On == Kind::Tensor && Method->getRefQualifier() == RQ_RValue))
    return assignment(E, Object, Args[0]);

  Node *Receiver = Operands.emplace_back(
      ByPointer ? load(value(Object), Written) : value(Object));
  Receiver->Label = parameters::Self;
  if (!Method->isConst())
    Receiver->Flags |= ir::Mutable;
  if (Name.starts_with("emplace") &&
      (On == Kind::List || On == Kind::Wrapper) &&
      (Args.empty() || TypeOf.kindOf(Args[0]->getType()) != Kind::Pointer ||
       Name != "emplace"))
    Operands.push_back(build(typeArgument(Method->getParent(), 0), Args));
  else if (Does == Action::SetOption && Args.empty() &&
           !templateArgument(Callee).isNull())
    Operands.emplace_back(make(Op::DType))->Element =
        TypeOf.elementOf(templateArgument(Callee));
  else
    libraryArguments(Callee, Args, Operands);
  if (On == Kind::Buffer && Does == Action::GridData)
    matrixArguments(Written, Operands);
  // An accessor's rank.
  if (const TemplateArgumentList *List =
          Callee->getTemplateSpecializationArgs();
      Does == Action::ExposeData && !E->getType()->isPointerType() && List &&
      List->size() > 1 && List->get(1).getKind() == TemplateArgument::Integral)
    Operands.push_back(number(List->get(1).getAsIntegral().getExtValue()));
  // A fix needs to call another of the optimizer's members.
  if (Does == Action::Step)
    Receiver->Text = U.IR.save(
        U.Files.text(E->getCallee()->getSourceRange()).rsplit(Name).first);

  Node *N = library(On, Name, Operands, false);
  // A holder passes these on to its module.
  if (On == Kind::Owner && (Name == "operator()" || Name == "operator[]")) {
    Operands[0] = load(Receiver, TypeOf.pointeeOf(Written));
    Operands[0]->Label = parameters::Self;
    N = library(Kind::Module, Name, Operands, false);
  }
  // The class says what a module from elsewhere does.
  if (N->On == Kind::Module && Operands[0]->Code == Op::Load)
    Operands[0]->Name =
        className(On == Kind::Owner ? TypeOf.pointeeOf(Written) : Written);
  if (On != Kind::Stream)
    N->Text = holderName(Object);
  if (!templateArgument(Callee).isNull())
    N->Element = TypeOf.elementOf(templateArgument(Callee));
  return N;
}

Node *FunctionLowering::call(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  Arguments Args(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E); Member && Method) {
    Object = Member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(E) && Method &&
             Method->isImplicitObjectMemberFunction()) {
    Object = Args.front();
    Args = Args.drop_front();
  }

  Node *N = nullptr;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Callee) {
    // A pointer to a member takes its object as the first argument.
    const auto *Bound =
        dyn_cast<BinaryOperator>(E->getCallee()->IgnoreParens());
    const bool IsMember = Bound && Bound->isPtrMemOp();
    Nodes Operands{value(IsMember ? Bound->getRHS() : E->getCallee())};
    if (IsMember)
      libraryArguments(nullptr, {Bound->getLHS()}, Operands);
    libraryArguments(nullptr, Args, Operands);
    N = library(Kind::Function, "operator()", Operands, false);
  } else if (Callee->isNoReturn()) {
    return make(Op::Stop);
  } else if (Object && !Method->isUserProvided() &&
             (Method->isCopyAssignmentOperator() ||
              Method->isMoveAssignmentOperator()) &&
             TypeOf.kindOf(Method->getParent()) != Kind::Tensor) {
    if (!Object->getType()->isPointerType())
      return assignment(E, Object, Args[0]);
    // `Base::operator=(Other)` copies only a part of the object.
    N = make(Op::Unknown, {value(Object), value(Args[0])});
    N->Children[0]->Flags |= ir::Mutable;
  } else if (Object && isa<CXXConversionDecl>(Method) &&
             Method->getParent()->isLambda()) {
    return value(Object);
  } else if (U.hasErrors() && llvm::any_of(Args, isDoubtful)) {
    Nodes Operands;
    if (Object)
      Operands
          .emplace_back(load(receiverPlace(Object),
                             Method->getFunctionObjectParameterType()))
          ->Flags |= Method->isConst() ? 0 : ir::Mutable;
    libraryArguments(Callee, Args, Operands);
    return make(Op::Havoc, Operands);
  } else if (!U.Files.isLibrary(Callee) && !Callee->getBuiltinID()) {
    N = userCall(E, Callee, Object, Args);
  } else if (Operator && E->getType()->isBooleanType() &&
             E->getNumArgs() == 2 && Operator->isComparisonOp()) {
    return make(Op::Binary, {value(E->getArg(0)), value(E->getArg(1))},
                getOperatorSpelling(Operator->getOperator()));
  } else {
    N = libraryCall(E, Callee, Object, Args);
  }
  // An idiom may come back as its operand, which is already described.
  const bool IsCall =
      N->Code == Op::Call || N->Code == Op::Library || N->Code == Op::Apply;
  if (!IsCall || N->Where.Line)
    return N;
  N->Type = TypeOf.kindOf(E->getType());
  if (E->isGLValue())
    N->Flags |= ir::IsPlace;
  const SourceLocation Last =
      Operator ? Operator->getOperatorLoc() : E->getCallee()->getEndLoc();
  if (N->Code == Op::Library && Last.isValid() && Last.isFileID())
    N->Number = U.Files.span(Last).End;
  if (N->Code == Op::Library && !names::runtimeName(N->Name).empty())
    describeRuntimeCall(*N, E);
  return at(N, E->getSourceRange());
}

} // namespace torchtidy::lowering
