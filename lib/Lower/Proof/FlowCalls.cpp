//===- FlowCalls.cpp - The flows through functions and containers ---------===//

#include "../Syntax.h"
#include "FlowBuilder.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torchtidy::lowering::proof {

FlowBuilder::Call FlowBuilder::describe(const CallExpr *E) {
  Call C{E, E->getDirectCallee(), nullptr, {E->getArgs(), E->getNumArgs()}};
  if (!C.Callee)
    return C;
  C.Name = plainName(C.Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E); Member && Method) {
    C.Object = Member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(E) && Method &&
             !Method->isExplicitObjectMemberFunction()) {
    C.Object = C.Args.front();
    C.Args = C.Args.drop_front();
  }
  return C;
}

void FlowBuilder::borrow(const Expr *Operand) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Operand->IgnoreParenImpCasts());
      Name && (TypeOf.flagsOf(Name->getType()) & ir::Reallocates))
    Borrowed.insert(Name);
}

/// Which function a temporary would choose is not known, so no argument of the
/// user's functions is a `Use`.
void FlowBuilder::pass(const FunctionDecl *Callee, Arguments Args) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  Routine &Target = routine(Callee);
  Target.Callers.push_back({Current, Tries > 0});
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const bool Follows = !(Method && Method->isVirtual());
  for (const auto [I, Arg] : llvm::enumerate(Args)) {
    Place *Value = evaluate(Arg);
    if (!Follows || I >= Target.Decl->getNumParams()) {
      mark(Value, Unknown);
      continue;
    }
    const ParmVarDecl *Parameter = Target.Decl->getParamDecl(I);
    const llvm::SaveAndRestore Inside(Current, &Target);
    bind(Value, variable(Parameter), Parameter->getType());
  }
}

Place *FlowBuilder::userCall(const Call &C) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  mark(evaluate(C.Object), Unknown);
  pass(C.Callee, C.Args);
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  Place *Returned = Method && Method->isVirtual() ? nullptr : result(C.Callee);
  if (!Returned)
    return nullptr;
  const FunctionDecl *Definition = routine(C.Callee).Decl;
  if (Definition->getDeclaredReturnType()->getContainedAutoType() &&
      !isLambdaCallOperator(Definition))
    Current->Deduced.push_back(Definition);
  bool AlwaysNew = true;
  forEachStmt(Definition->getBody(), [&](const Stmt *S) {
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      AlwaysNew = AlwaysNew && makesNewTensor(Return->getRetValue());
    return AlwaysNew && !isa<Expr>(S);
  });
  Place *Value = temporary();
  if (!AlwaysNew) {
    bind(Returned, Value, C.Callee->getReturnType());
    return Value;
  }
  // What its other callers get is another tensor.
  link(Returned, Value, SameGraph | SameDType | SameLayout);
  Value->Shared = Definition;
  return Value;
}

Place *FlowBuilder::unknownCall(const Call &C) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  mark(evaluate(C.Object), Unknown);
  for (const Expr *Arg : C.Args)
    mark(evaluate(Arg), Unknown);
  return nullptr;
}

void FlowBuilder::fill(Place *Container, QualType T, const FunctionDecl *Callee,
                       Arguments Args) {
  const bool Refers = holds(T) == Holds::References;
  for (const auto [I, Arg] : llvm::enumerate(Args)) {
    // A temporary would leave a container of references dangling.
    const bool Copies = !Refers && takesTemporary(Callee, I);
    Place *Value = Copies ? use(Arg, Use::Kept) : evaluate(Arg);
    if (!Value) {
      // A callback gets the tensors, and a converter or an iterator gives more.
      const Kind K = TypeOf.kindOf(Arg->getType());
      const CXXRecordDecl *Tag = recordOf(Arg->getType());
      if (!isScalar(K) && K != Kind::Settings &&
          !(K == Kind::Other && Tag && Tag->hasDefinition() && Tag->isEmpty()))
        mark(Container, Unknown);
      continue;
    }
    link(Value, Container, Copy);
    if (!Copies) {
      link(Container, Value, Copy);
      Histories[Value].Referenced = true;
    }
  }
}

Place *FlowBuilder::containerCall(const Call &C) {
  const llvm::SaveAndRestore Indirect(Returning, false);
  Place *Container = evaluate(C.Object);
  QualType T = C.Object->IgnoreParenImpCasts()->getType();
  if (T->isPointerType())
    T = T->getPointeeType();
  mark(Container, Undefined);
  fill(Container, T, C.Callee, C.Args);
  if (holds(C.At->getType()) != Holds::Nothing)
    return Container;
  if (C.At->getType()->isRecordType() &&
      TypeOf.kindOf(C.At->getType()) != Kind::String)
    mark(Container, Unknown);
  return nullptr;
}

Place *FlowBuilder::construct(const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  const CXXRecordDecl *Class = Constructor->getParent();
  const Arguments Args(E->getArgs(), E->getNumArgs());
  if (!U.Files.isLibrary(Class)) {
    // A copy of each member into itself changes nothing in the graph.
    if (Constructor->isInheritingConstructor() ||
        (Constructor->isCopyOrMoveConstructor() &&
         !Constructor->isUserProvided()))
      return opaque(E);
    pass(Constructor, Args);
    return nullptr;
  }
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
    lend(Instance->getTemplateArgs().asArray());
  if (const TemplateArgumentList *List =
          Constructor->getTemplateSpecializationArgs())
    lend(List->asArray());
  if (U.M.has(Class->getName(), Trait::Inference))
    F.HasInferenceGuard = UnderInferenceGuard = true;
  if (holds(E->getType()) == Holds::Nothing)
    return opaque(E);

  const bool IsTensor = TypeOf.kindOf(Class) == Kind::Tensor;
  if (IsTensor && !Args.empty() && !Constructor->isCopyOrMoveConstructor())
    return opaque(E);
  Place *Made = temporary(IsTensor && !Args.empty() ? 0 : Undefined);
  // Whoever takes an implicit copy or conversion makes it a `Use`.
  if (Args.size() == 1 && written(E) != E &&
      TypeOf.kindOf(Args[0]->getType()) == Kind::Tensor &&
      holds(E->getType()) == Holds::Values) {
    Made->Hazards = 0;
    link(evaluate(Args[0]), Made, Copy);
  } else {
    fill(Made, E->getType(), Constructor, Args);
  }
  return Made;
}

std::optional<Place *> FlowBuilder::standardCall(const Call &C) {
  if (const Expr *Operand = movedOperand(C.At))
    return moved(Operand);
  const bool GivesTensors = holds(C.At->getType()) != Holds::Nothing;
  const std::string Name = freeName(C.Callee);
  if (GivesTensors && U.M.action(Kind::Void, Name) == Action::MakeTuple) {
    Place *Made = temporary(Undefined);
    fill(Made, C.At->getType(), C.Callee, C.Args);
    return Made;
  }
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(C.At);
  const bool OnIterators =
      Operator && !C.Object &&
      TypeOf.kindOf(C.Args[0]->getType()) != Kind::Tensor &&
      llvm::all_of(C.Args, [&](const Expr *Arg) {
        return llvm::is_contained(
            {Kind::Pointer, Kind::Int},
            TypeOf.kindOf(Arg->IgnoreParenImpCasts()->getType()));
      });
  if (!OnIterators && !U.M.has(Name, Trait::OnlyFinds))
    return std::nullopt;
  const llvm::SaveAndRestore Indirect(Returning, false);
  Place *Found = nullptr;
  for (const Expr *Arg : C.Args)
    if (Place *P = evaluate(Arg))
      Found = P;
  return GivesTensors ? Found : nullptr;
}

/// The lambdas are open, so all that is left to say is that they get elements.
std::optional<Place *> FlowBuilder::algorithmCall(const Call &C) {
  if (!U.M.has(freeName(C.Callee), Trait::OnlyVisits))
    return std::nullopt;
  SmallVector<const FunctionDecl *> Bodies;
  for (const Expr *Arg : C.Args) {
    const Kind K = TypeOf.kindOf(Arg->getType());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(written(Arg))) {
      if (const FunctionTemplateDecl *Generic =
              Lambda->getDependentCallOperator())
        llvm::append_range(Bodies, Generic->specializations());
      else
        Bodies.push_back(Lambda->getCallOperator());
    } else if (!isScalar(K) && K != Kind::Tensor &&
               !(K == Kind::Pointer &&
                 (holds(Arg->getType()) != Holds::Nothing ||
                  !TypeOf.involvesTorch(Arg->getType())))) {
      return std::nullopt;
    }
  }
  if (Bodies.empty())
    return std::nullopt;
  Place *Elements = temporary(Undefined | Strided);
  for (const Expr *Arg : C.Args)
    if (Place *P = evaluate(Arg))
      bind(P, Elements, Arg->getType());
  for (const FunctionDecl *Body : Bodies) {
    const llvm::SaveAndRestore Inside(Current, &routine(Body));
    if (holds(Body->getReturnType()) != Holds::Nothing)
      mark(Elements, Unknown);
    for (const ParmVarDecl *Parameter : Body->parameters())
      if (Place *P = variable(Parameter))
        bind(Elements, P, Parameter->getType());
      else if (!isScalar(TypeOf.kindOf(Parameter->getType())))
        mark(Elements, Unknown);
  }
  return holds(C.At->getType()) == Holds::Nothing ? nullptr : Elements;
}

Place *FlowBuilder::call(const CallExpr *E) {
  const Call C = describe(E);
  const Expr *Callee = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee); Name && C.Callee)
    read(Name->getLocation());
  else if (const auto *Member = dyn_cast<MemberExpr>(Callee);
           Member && C.Object)
    read(Member->getMemberLoc());
  else
    return opaque(E);

  if (!U.Files.isLibrary(C.Callee) && !C.Callee->getBuiltinID())
    return userCall(C);
  if (const TemplateArgumentList *List =
          C.Callee->getTemplateSpecializationArgs())
    lend(List->asArray());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee))
    if (const auto *Instance =
            dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent()))
      lend(Instance->getTemplateArgs().asArray());
  SetsDefaultDType |=
      U.M.action(Kind::Void, freeName(C.Callee)) == Action::SetDefaultDType;
  if (C.Object && U.M.action(Kind::List, C.Name) != Action::Swap)
    borrow(C.Object);

  if (const Kind K = TypeOf.kindOf(E->getType());
      isScalar(K) || K == Kind::Stream || K == Kind::Tensor ||
      (TypeOf.flagsOf(E->getType()) & ir::Reallocates))
    for (const Expr *Arg :
         llvm::concat<const Expr *const>(Arguments(C.Object), C.Args))
      if (Arg && isa<CXXMemberCallExpr>(written(Arg)))
        Consumed.insert(written(Arg));

  if (const std::optional<Place *> Result = standardCall(C))
    return *Result;
  const llvm::SaveAndRestore Indirect(Returning, false);
  if (const std::optional<Place *> Result = tensorCall(C))
    return *Result;
  if (const std::optional<Place *> Result = algorithmCall(C))
    return *Result;
  if (const std::optional<Place *> Result = moduleCall(C))
    return *Result;
  const CXXRecordDecl *Class =
      C.Object ? llvm::cast<CXXMethodDecl>(C.Callee)->getParent() : nullptr;
  if (Class && TypeOf.kindOf(Class) != Kind::Tensor &&
      holds(C.Object->IgnoreParenImpCasts()->getType()) != Holds::Nothing)
    return containerCall(C);
  return unknownCall(C);
}

} // namespace torchtidy::lowering::proof
