//===- Deductions.cpp - Tensors whose type an error hides -----------------===//
//
// After `auto y = broken ? x : x;`, Clang resolves no call on `y`, and reports
// no error for one. So a type that was to be deduced from a failed expression
// with a tensor in it is taken for a tensor's.
//
//===----------------------------------------------------------------------===//

#include "../FunctionLowering.h"
#include "../Syntax.h"
#include "Damage.h"

using namespace clang;

namespace torchtidy::lowering {

/// Whether a `T` is a tensor or a module, or one can be taken out of it.
static bool holdsTensor(QualType T, Types &TypeOf, Sources &Files) {
  if (T.isNull() || !TypeOf.involvesTorch(T))
    return false;
  T = T.getNonReferenceType();
  while (T->isPointerType() || T->isArrayType())
    T = QualType(T->getPointeeOrArrayElementType(), 0);
  if (const auto *Function = T->getAs<FunctionType>())
    return holdsTensor(Function->getReturnType(), TypeOf, Files);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return false;
  if (TypeOf.isTorchObject(T) || !Files.isLibrary(Class))
    return true;
  const auto Holds = [&](const TemplateArgument &A) {
    return A.getKind() == TemplateArgument::Type &&
           holdsTensor(A.getAsType(), TypeOf, Files);
  };
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Instance &&
         llvm::any_of(Instance->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &A) {
                        return A.getKind() == TemplateArgument::Pack
                                   ? llvm::any_of(A.pack_elements(), Holds)
                                   : Holds(A);
                      });
}

/// Whether naming or calling `D` may give a tensor.
bool FunctionLowering::mayGiveTensor(const NamedDecl *D) {
  const FunctionDecl *F = D->getAsFunction();
  const auto *Value = F ? F : dyn_cast<ValueDecl>(D);
  if (!Value || Value->getType().isNull())
    return false;
  if (const CXXRecordDecl *Class = recordOf(Value->getType());
      Class && Class->isLambda())
    F = Class->getLambdaCallOperator();
  const QualType T = F ? F->getReturnType() : Value->getType();
  if (!T->isUndeducedType() && !T->isDependentType())
    return holdsTensor(T, TypeOf, U.Files);
  // The deduction has failed elsewhere.
  const auto *Variable = dyn_cast<VarDecl>(D);
  bool Found = false;
  if (F ? F->isInvalidDecl() : Variable && Variable->isInvalidDecl())
    forEachStmt(F ? F->getBody() : Variable->getInit(), [&](const Stmt *S) {
      Found |= isa<Expr>(S) &&
               holdsTensor(llvm::cast<Expr>(S)->getType(), TypeOf, U.Files);
      return !Found;
    });
  return Found;
}

bool FunctionLowering::hasTensorIn(ArrayRef<Word> Text) {
  for (size_t I = 0; I < Text.size(); ++I)
    if (isUnqualified(Text, I) && !Text[I].InLibrary &&
        (Text[I].Text == "Tensor" ||
         llvm::any_of(declarationsOf(Text[I].Text),
                      [&](const NamedDecl *D) { return mayGiveTensor(D); })))
      return true;
  return false;
}

/// A part with a type counts as that, so `x.dim()` is no tensor.
bool FunctionLowering::hasTensorIn(const Expr *E) {
  bool Found = false;
  Understood Read;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Part = dyn_cast<Expr>(S);
    if (!Part || isUntyped(Part) || Part->hasPlaceholderType() ||
        isa<ParenExpr, FullExpr, LambdaExpr>(Part))
      return true;
    Found |= holdsTensor(Part->getType(), TypeOf, U.Files);
    if (!Part->containsErrors())
      note(Part, Read);
    return false;
  });
  return Found || hasTensorIn(U.Text.expand(U.Text.in(
                      U.Text.written(E->getSourceRange()), Read.Text)));
}

/// From the start of `Text` to the end of the declaration that it begins in.
static ArrayRef<Word> restOfDeclaration(ArrayRef<Word> Text) {
  int Depth = 0;
  return Text.take_until([&](const Word &W) {
    Depth += W.nesting();
    return Depth < 0 || (!Depth && W.is(tok::semi));
  });
}

/// `Text` is the whole declaration.
bool FunctionLowering::isLostTensor(const VarDecl *Variable,
                                    ArrayRef<Word> Text) {
  const Expr *Init = Variable->getInit();
  const QualType T = Variable->getType();
  if (isTyped(Variable) || T.isNull() ||
      !(Variable->isInvalidDecl() || (Init && Init->containsErrors())))
    return false;
  if (T->getContainedDeducedType() && Init)
    return hasTensorIn(Init);
  return (T->getContainedDeducedType() || T->containsErrors()) &&
         hasTensorIn(U.Text.expand(Text));
}

/// No name stands for a variable that is declared in dropped text.
bool FunctionLowering::declaresTensor(ArrayRef<Word> Dropped) {
  for (size_t I = 0; I + 1 < Dropped.size(); ++I) {
    if (Dropped[I].InLibrary)
      continue;
    if (Dropped[I].Text == "Tensor") {
      const ArrayRef<Word> Rest = Dropped.drop_front(I + 1).drop_while(
          [](const Word &W) { return W.is(tok::amp) || W.is(tok::ampamp); });
      if (!Rest.empty() && Rest[0].isName())
        return true;
    } else if (Dropped[I].is(tok::kw_auto)) {
      const ArrayRef<Word> Own = restOfDeclaration(Dropped.drop_front(I));
      // A lambda's parameter gets its type from the call around the lambda.
      const bool IsParameter = llvm::none_of(Own, [](const Word &W) {
        return W.is(tok::equal) || W.is(tok::colon) || W.nesting();
      });
      if (hasTensorIn(IsParameter ? Dropped : Own))
        return true;
    }
  }
  return false;
}

/// Clang leaves out a capture such as `[y = broken]`, and the uses of `y`.
bool FunctionLowering::losesTensorToLambda(const Stmt *S) {
  bool Lost = false;
  forEachStmt(S, [&](const Stmt *Part) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Part)) {
      const Stretch Captures = U.Text.written(Lambda->getIntroducerRange());
      Lost |= U.Files.isWritten(Lambda->getBeginLoc()) &&
              !U.errorsIn(Captures).empty() &&
              hasTensorIn(U.Text.expand(U.Text.in(Captures)));
      return false;
    }
    // A call that failed gives no types to a generic lambda's parameters.
    if (const auto *Call = dyn_cast<Expr>(Part);
        isa<CallExpr, RecoveryExpr>(Part) && Call->containsErrors() &&
        isUntyped(Call)) {
      const auto IsGeneric = [](const Stmt *Given) {
        const auto *Lambda =
            isa_and_nonnull<Expr>(Given)
                ? dyn_cast<LambdaExpr>(written(llvm::cast<Expr>(Given)))
                : nullptr;
        return Lambda && Lambda->isGenericLambda();
      };
      Lost |= llvm::any_of(Call->children(), IsGeneric) && hasTensorIn(Call);
    }
    return !Lost;
  });
  return Lost;
}

} // namespace torchtidy::lowering
