//===- FlowOperators.cpp - The flows through LibTorch's functions ---------===//

#include "../Syntax.h"
#include "FlowBuilder.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering::proof {

static bool isDefault(const Expr *Arg) { return isa<CXXDefaultArgExpr>(Arg); }

std::optional<int64_t> FlowBuilder::constantOf(const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsRValue(Result, U.Context) || !Result.Val.isInt())
    return std::nullopt;
  bool Varies = false;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    Varies |= S->getBeginLoc().isMacroID();
    if (Name && !U.Files.isLibrary(Name->getDecl())) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      Varies |= !Variable || !Variable->hasInit() || Variable->getInit() == E ||
                Source.isConditional(Variable->getLocation()) ||
                !constantOf(Variable->getInit());
    }
    return !Varies;
  });
  return Varies ? std::nullopt : Result.Val.getInt().tryExtValue();
}

const Operator *FlowBuilder::rowFor(const Call &C, StringRef Name) {
  if (C.Object)
    return TypeOf.kindOf(llvm::cast<CXXMethodDecl>(C.Callee)->getParent()) ==
                   Kind::Tensor
               ? U.M.op(Name)
               : nullptr;
  const std::string Qualified = qualifiedName(C.Callee);
  const StringRef Scope = StringRef(Qualified).rsplit("::").first;
  // A functional's options can make it work in place.
  const bool HasSettings = llvm::any_of(C.Args, [&](const Expr *Arg) {
    return TypeOf.kindOf(Arg->getType()) == Kind::Settings && !isDefault(Arg);
  });
  return names::isOperatorNamespace(Scope) ||
                 (names::isFunctionalNamespace(Scope) && !HasSettings)
             ? U.M.op(Name)
             : nullptr;
}

bool FlowBuilder::isLoss(const Call &C) {
  const std::string Qualified = qualifiedName(C.Callee);
  const StringRef Scope = StringRef(Qualified).rsplit("::").first;
  return U.M.loss(C.Name) && (names::isOperatorNamespace(Scope) ||
                              names::isFunctionalNamespace(Scope));
}

bool FlowBuilder::makesNewTensor(const Expr *E) {
  const auto *At = E ? dyn_cast<CallExpr>(written(E)) : nullptr;
  if (!At || !At->getDirectCallee() || At->isGLValue() ||
      TypeOf.kindOf(At->getType()) != Kind::Tensor ||
      !U.Files.isLibrary(At->getDirectCallee()))
    return false;
  const Call C = describe(At);
  const Operator *Row = rowFor(C, C.Name);
  return isLoss(C) || (Row && Row->Storage == StorageRule::Fresh);
}

std::optional<DType> FlowBuilder::plainOptions(const Expr *E) {
  if (isDefault(E))
    return DType::Unknown;
  E = written(E);
  const Kind K = TypeOf.kindOf(E->getType());
  if (K == Kind::Device)
    return DType::Unknown;
  if (K == Kind::DType) {
    if (const std::optional<int64_t> Value = constantOf(E))
      for (const EnumConstantDecl *Named :
           llvm::cast<EnumDecl>(E->getType()->getAsTagDecl())->enumerators())
        if (Named->getInitVal() == *Value)
          return dtypeFromEnumerator(Named->getName());
    return DType::Unknown;
  }
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E))
    return plainOptions(Cast->getSubExpr());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
      Made && K == Kind::Options)
    return Made->getNumArgs() ? plainOptions(Made->getArg(0)) : DType::Unknown;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Variable->getType().isConstQualified() &&
        !isa<ParmVarDecl>(Variable) && Variable->hasInit() &&
        !Source.isConditional(Variable->getLocation()) &&
        Variable->getInit()->getEndLoc() < Name->getLocation())
      return plainOptions(Variable->getInit());
  const auto *At = dyn_cast<CallExpr>(E);
  if (!At || !At->getDirectCallee() || K != Kind::Options ||
      !U.Files.isLibrary(At->getDirectCallee()))
    return std::nullopt;
  const Call Setter = describe(At);
  if (U.M.action(Kind::Tensor, Setter.Name) == Action::GetOptions)
    return DType::Unknown;
  if (Setter.Args.size() != 1 || isDefault(Setter.Args[0]) ||
      (Setter.Object && !plainOptions(Setter.Object)))
    return std::nullopt;
  return plainOptions(Setter.Args[0]);
}

bool FlowBuilder::keepsContiguous(const Call &C, const Operator &Row) {
  // The tensor itself is the receiver or the first argument.
  const Arguments Args = C.Object ? C.Args : C.Args.drop_front();
  const auto Is = [&](size_t I, int64_t Value) {
    return I < Args.size() && constantOf(Args[I]) == Value;
  };
  const auto IsInteger = [](const Expr *E) {
    return written(E)->getType()->isIntegerType() &&
           !written(E)->getType()->isBooleanType();
  };
  switch (Row.Shape) {
  case ShapeRule::Select:
  case ShapeRule::Narrow:
    return Is(0, 0);
  case ShapeRule::Slice:
    return Is(0, 0) && Is(3, 1);
  case ShapeRule::Index: {
    if (IsInteger(Args[0]))
      return true;
    const auto *List = dyn_cast<CXXStdInitializerListExpr>(written(Args[0]));
    const auto *Items =
        List ? dyn_cast<InitListExpr>(List->getSubExpr()->IgnoreImplicit())
             : nullptr;
    if (!Items || Items->getNumInits() == 0 ||
        !llvm::all_of(Items->inits().drop_back(), IsInteger))
      return false;
    const Expr *Last = written(Items->inits().back());
    const auto *Range = dyn_cast<CXXTemporaryObjectExpr>(Last);
    return IsInteger(Last) ||
           (Range && TypeOf.kindOf(Range->getType()) == Kind::Settings &&
            Range->getNumArgs() == 3 && isDefault(Range->getArg(2)));
  }
  case ShapeRule::Squeeze:
  case ShapeRule::Unsqueeze:
    return true;
  default:
    return Row.Storage == StorageRule::Reshape ||
           Row.Layout != LayoutRule::Unknown;
  }
}

const VarDecl *FlowBuilder::wrappedBuffer(const Call &C) {
  // Strides or a deleter would come between the sizes and the options.
  if (C.Args.size() != 3 ||
      TypeOf.kindOf(C.Args[2]->getType()) != Kind::Options)
    return nullptr;
  const Expr *Data = C.Args[0]->IgnoreParenCasts();
  if (const auto *Get = dyn_cast<CXXMemberCallExpr>(Data);
      Get && Get->getMethodDecl() &&
      U.M.action(Kind::List, plainName(Get->getMethodDecl())) ==
          Action::Elements)
    Data = Get->getImplicitObjectArgument()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Data);
  const auto *Buffer = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Buffer || !Buffer->hasLocalStorage() ||
      Buffer->getType()->isReferenceType() || Buffer->isNRVOVariable() ||
      Buffer->getDeclContext() != Current->Decl)
    return nullptr;
  if (Buffer->getType()->isArrayType())
    return Buffer;
  // An empty vector that is never filled can only lend a tensor its shape.
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Buffer->getInit());
      Made && !Made->getNumArgs() &&
      (TypeOf.flagsOf(Buffer->getType()) & ir::Reallocates)) {
    unsigned Mentions = 0;
    forEachStmt(Current->Decl->getBody(), [&](const Stmt *S) {
      const auto *Other = dyn_cast<DeclRefExpr>(S);
      Mentions += Other && Other->getDecl() == Buffer;
      return true;
    });
    if (Mentions == 1)
      return nullptr;
  }
  // Another allocator may keep the memory when the container dies.
  const CXXRecordDecl *Class = recordOf(Buffer->getType());
  const CXXRecordDecl *Allocator = recordOf(typeArgument(Class, 1));
  const auto Owns = [&](const CXXRecordDecl *R) {
    return U.M.has(qualifiedName(R), Trait::OwnsMemory);
  };
  return Class && Owns(Class) && (!Allocator || Owns(Allocator)) ? Buffer
                                                                 : nullptr;
}

Place *FlowBuilder::applyOperator(const Call &C, const Operator &Row) {
  const bool IsNew = Row.Storage == StorageRule::Fresh;
  const bool ByKernel =
      IsNew && llvm::is_contained({ShapeRule::Unknown, ShapeRule::Matmul,
                                   ShapeRule::Leading, ShapeRule::Resampled},
                                  Row.Shape);
  const bool Converts = Row.Type == DTypeRule::Convert;
  const bool IsSum = Row.Shape == ShapeRule::Broadcast && Row.KeepsGraph;
  Place *Result = temporary();
  if (Row.Storage == StorageRule::Borrowed) {
    Result->Hazards = Foreign;
    Result->Buffer = wrappedBuffer(C);
  } else if (IsNew ? Row.Layout == LayoutRule::Unknown
                   : !keepsContiguous(C, Row)) {
    Result->Hazards = Strided;
  }
  Result->MayCopy = !IsNew && Row.Storage != StorageRule::View &&
                    Row.Storage != StorageRule::Borrowed;
  if (TypeOf.kindOf(C.At->getType()) != Kind::Tensor)
    Result->Hazards |= Undefined | Strided | (IsNew ? 0 : Sensitive);

  SmallVector<const Expr *> Operands(C.Args);
  if (C.Object)
    Operands.insert(Operands.begin(), C.Object);
  SmallVector<Place *> Tensors;
  bool NamesDType = false;
  for (const Expr *Operand : Operands) {
    if (Place *P = Operand == C.Object     ? evaluate(Operand)
                   : IsSum                 ? use(Operand, Use::Term)
                   : U.M.indexRule(C.Name) ? use(Operand, Use::Argument)
                                           : evaluate(Operand)) {
      Tensors.push_back(P);
      continue;
    }
    const QualType T = written(Operand)->getType();
    const Kind K = TypeOf.kindOf(T);
    if (isDefault(Operand) || K == Kind::Bool || K == Kind::Real ||
        K == Kind::List || K == Kind::String || K == Kind::Pointer ||
        (K == Kind::Int && !T->isEnumeralType()) ||
        isa<InitListExpr>(written(Operand)))
      continue;
    // Anything else may ask for a gradient, a layout or a dtype.
    const std::optional<DType> Named = plainOptions(Operand);
    if (!Named)
      Result->Hazards |= HasGraph | Strided;
    if (K != Kind::Device) {
      NamesDType = true;
      Result->Type = Named.value_or(DType::Unknown);
    }
  }
  if (Tensors.empty() && !NamesDType && Row.Type == DTypeRule::Default &&
      Row.Shape == ShapeRule::Size && !C.Args.empty() &&
      TypeOf.kindOf(C.Args[0]->getType()) == Kind::List)
    Defaulted.push_back(Result);

  const bool KeepsDType =
      !NamesDType && !Row.WithIndices &&
      (Row.Type == DTypeRule::Same
           ? !IsNew || Tensors.size() == 1
           : (Row.Type == DTypeRule::Float || Converts) && Tensors.size() == 1);
  Result->Floats = Row.Type == DTypeRule::Float;
  for (const auto [I, P] : llvm::enumerate(Tensors)) {
    const bool Viewed = !IsNew && I == 0;
    link(P, Result,
         (Row.KeepsGraph ? SameGraph : 0) | (Viewed ? SameMemory : 0) |
             // These may hand back the tensor itself.
             (Viewed && (Converts || Row.Storage == StorageRule::Contiguous ||
                         Row.Storage == StorageRule::Reshape)
                  ? SameTensor
                  : 0) |
             (KeepsDType && I == 0 ? SameDType : 0) |
             (Row.Layout == LayoutRule::Contiguous || (!IsNew && !Viewed)
                  ? 0
                  : SameLayout));
    // A view as another dtype needs an aligned address.
    if (ByKernel || (NamesDType && Row.Storage == StorageRule::View))
      mark(P, Sensitive);
  }
  return Result;
}

Place *FlowBuilder::applyInPlace(const Call &C) {
  Place *Target = evaluate(C.Object ? C.Object : C.Args[0]);
  if (Target)
    Target->Writes.push_back({Current, Now});
  for (const Expr *Operand : C.Object ? C.Args : C.Args.drop_front())
    link(use(Operand, Use::Term), Target, SameGraph | InPlace);
  return Target;
}

Place *FlowBuilder::applyLoss(const Call &C) {
  Place *Result = temporary(HasGraph | Strided);
  for (const Expr *Operand : C.Args) {
    Place *P = use(Operand, Use::Argument);
    link(P, Result, SameGraph);
    mark(P, Sensitive);
  }
  return Result;
}

std::optional<Place *> FlowBuilder::tensorCall(const Call &C) {
  const bool OnTensor =
      C.Object &&
      TypeOf.kindOf(llvm::cast<CXXMethodDecl>(C.Callee)->getParent()) ==
          Kind::Tensor;
  const auto *Infix = dyn_cast<CXXOperatorCallExpr>(C.At);
  const std::string Qualified = qualifiedName(C.Callee);
  if ((Infix && !C.Object && Infix->getOperator() == OO_LessLess &&
       TypeOf.kindOf(C.Args[0]->getType()) == Kind::Stream) ||
      (names::isTorchNamespace(StringRef(Qualified).split("::").first) &&
       U.M.has(C.Name, Trait::OnlyReads))) {
    evaluate(C.Object);
    for (const Expr *Read : C.Args)
      evaluate(Read);
    return nullptr;
  }
  if (const std::optional<Action> Does =
          OnTensor ? U.M.action(Kind::Tensor, C.Name) : std::nullopt) {
    const bool AsksAboutGraph =
        *Does == Action::Backward || *Does == Action::NeedsGrad;
    if (AsksAboutGraph ||
        llvm::is_contained(
            {Action::Item, Action::Size, Action::Sizes, Action::Rank,
             Action::Count, Action::GetDType, Action::GetDevice,
             Action::GetOptions, Action::TestDType, Action::IsDefined,
             Action::IsHost, Action::IsAccelerator, Action::Reset},
            *Does)) {
      Place *Self = evaluate(C.Object);
      mark(Self, AsksAboutGraph ? AsksGraph : 0);
      mark(Self, *Does == Action::Reset ? Undefined : 0);
      // The sizes live in the tensor, which a holder may be the last to have.
      mark(Self,
           *Does == Action::Sizes && !Consumed.contains(C.At) ? Escapes : 0);
      for (const Expr *Arg : C.Args)
        mark(evaluate(Arg), Unknown);
      return nullptr;
    }
    if (*Does != Action::Assign)
      return std::nullopt;
    if (llvm::cast<CXXMethodDecl>(C.Callee)->getRefQualifier() == RQ_RValue)
      return applyInPlace(C);
    Place *Value = use(C.Args[0], Use::Kept);
    Place *Target = evaluate(C.Object);
    bind(Value, Target, C.At->getType());
    return Target;
  }

  if (holds(C.At->getType()) == Holds::Nothing)
    return std::nullopt;
  if (isLoss(C))
    return applyLoss(C);
  if (const Operator *Row = rowFor(C, C.Name))
    return Row->Storage == StorageRule::Unknown || C.At->isGLValue()
               ? std::nullopt
               : std::optional(applyOperator(C, *Row));
  if (names::isInitialiserNamespace(StringRef(Qualified).rsplit("::").first))
    return applyInPlace(C);
  // Only the in-place forms that leave the sizes and the strides alone.
  StringRef Base = C.Name;
  if (Base.consume_back(names::InPlaceSuffix) || Base.consume_back("="))
    if (const Operator *Row = rowFor(C, Base);
        Row && Row->Storage == StorageRule::Fresh && C.At->isGLValue() &&
        llvm::is_contained({ShapeRule::Same, ShapeRule::Broadcast}, Row->Shape))
      return applyInPlace(C);
  return std::nullopt;
}

std::optional<Place *> FlowBuilder::moduleCall(const Call &C) {
  if (!C.Object || U.M.action(Kind::Module, C.Name) != Action::Forward ||
      TypeOf.kindOf(C.At->getType()) != Kind::Tensor)
    return std::nullopt;
  const CXXRecordDecl *Class = llvm::cast<CXXMethodDecl>(C.Callee)->getParent();
  if (TypeOf.kindOf(Class) == Kind::Owner)
    Class = recordOf(typeArgument(Class, 0));
  if (!Class || TypeOf.kindOf(Class) != Kind::Module)
    return std::nullopt;
  StringRef Name = Class->getName();
  Name.consume_back("Impl");
  const Layer *Row = U.M.layer(Name);
  if (!U.M.loss(Name) && !(Row && Row->HasParameters && !Row->Container))
    return std::nullopt;
  if (U.M.loss(Name)) {
    evaluate(C.Object);
    return applyLoss(C);
  }
  unknownCall(C);
  return temporary(HasGraph | Strided);
}

} // namespace torchtidy::lowering::proof
