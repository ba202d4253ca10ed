//===- Visibility.cpp - Who else could name a place -----------------------===//

#include "Visibility.h"
#include "libtorch-tidy/Support/Files.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace torchtidy::lowering::proof {

Visibility::Visibility(UnitLowering &U, const Flows &F, Text &Source)
    : U(U), F(F), Source(Source) {
  for (const Routine &R : F.Routines)
    if (R.Decl && R.Decl->getIdentifier())
      Definitions[R.Decl->getName()].insert(R.Decl->getLocation());
}

/// Whether a library may call a method, or fill a member, that it never names.
static bool isLent(const NamedDecl *D, const Flows &F) {
  const auto *Class = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  return Class && F.Lent.contains(Class->getCanonicalDecl());
}

bool Visibility::isOwn(const NamedDecl *D, Assumptions &Needs) {
  const SourceManager &SM = U.Context.getSourceManager();
  Needs.NotIncluded = true;
  // A header may be the main file here, and be included elsewhere.
  const auto &Main = U.Files.path(SM.getMainFileID());
  return D->getIdentifier() && isSourceFile(Main) && !isModuleInterface(Main) &&
         llvm::all_of(D->redecls(),
                      [&](const Decl *One) {
                        return U.Files.inMainFile(One) &&
                               !Source.mayIncludeAfter(One->getLocation());
                      }) &&
         !Source.mainFile().Unread.contains(D->getName());
}

bool Visibility::isClosed(const NamedDecl *D, Assumptions &Needs) {
  if (!isOwn(D, Needs) || D->hasAttr<UsedAttr>() || D->hasAttr<WeakAttr>() ||
      D->hasAttr<VisibilityAttr>() || D->hasAttr<AsmLabelAttr>())
    return false;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    if (Function->isExternC() || (Method && Method->isVirtual()) ||
        isLent(D, F) || F.RoutineOf.lookup(D->getCanonicalDecl())->AddressTaken)
      return false;
  } else if (const auto *Global = dyn_cast<VarDecl>(D)) {
    if (Global->isExternC())
      return false;
  } else if (Source.mainFile().HasUnreadBinding) {
    return false;
  }
  if (Source.occursInHeader(D->getName()))
    return false;
  if (!D->isExternallyVisible())
    return true;
  Needs.Unnamed.insert(D->getName());
  return isSelfContained();
}

bool Visibility::isOnlyDefinition(const FunctionDecl *Function) {
  if (Function->hasAttr<WeakAttr>() ||
      Source.isConditional(Function->getLocation()))
    return false;
  const Text::Stretch &Whole = Source.mainFile();
  return !Whole.HasConditional || !Function->getIdentifier() ||
         (!Whole.Unread.contains(Function->getName()) &&
          Definitions[Function->getName()].size() == 1);
}

bool Visibility::isKnown(const Routine &R, Assumptions &Needs) {
  if (!R.Complete || !R.Decl)
    return R.Complete;
  if (Source.around(R.Decl).Varies ||
      llvm::any_of(R.Deduced, [&](const FunctionDecl *Callee) {
        return Source.around(Callee).HasConditional;
      }))
    return false;
  // Other code may instantiate a template with types that do anything.
  for (const DeclContext *C = R.Decl; C; C = C->getParent()) {
    const auto *Function = dyn_cast<FunctionDecl>(C);
    if (Function && Function->isTemplateInstantiation() &&
        (isLambdaCallOperator(Function)
             ? Function->getPrimaryTemplate() &&
                   (!Function->getParentFunctionOrMethod() ||
                    Source.around(Function).HasConditional)
             : !isOwn(Function, Needs)))
      return false;
  }
  return true;
}

bool Visibility::isAllRead(const ValueDecl *Local, const Routine &In) {
  if (!In.Decl || (Local->getIdentifier() &&
                   Source.around(In.Decl).Unread.contains(Local->getName())))
    return false;
  for (const auto *Alias = Local->getType()->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (!U.Files.isLibrary(Alias->getDecl()) &&
        Source.isConditional(Alias->getDecl()->getLocation()))
      return false;
  return true;
}

bool Visibility::isFree(const Place &P, uint8_t Hazards, Assumptions &Needs) {
  if ((P.Hazards & Hazards) ||
      !llvm::all_of(P.Users,
                    [&](const Routine *R) { return isKnown(*R, Needs); }) ||
      (P.Local && !isAllRead(P.Local, *P.Users.front())))
    return false;
  if (!P.Shared)
    return true;
  if (const auto *Function = dyn_cast<FunctionDecl>(P.Shared)) {
    // Another `return` would give a tensor from elsewhere.
    const bool MayReturnOther = !P.Local && (Hazards & (Foreign | Undefined)) &&
                                Source.around(Function).HasConditional;
    if (MayReturnOther || !isOnlyDefinition(Function) ||
        !isKnown(*F.RoutineOf.lookup(Function->getCanonicalDecl()), Needs))
      return false;
  }
  // Braces fill an aggregate's members without naming them.
  if (const auto *Member = dyn_cast<FieldDecl>(P.Shared);
      Member && (Hazards & Foreign) &&
      cast<CXXRecordDecl>(Member->getParent())->isAggregate() &&
      (isLent(Member, F) ||
       Source.occursUnderConditional(Member->getParent()->getName())))
    return false;
  return !(P.IfNamed & Hazards) || isClosed(P.Shared, Needs);
}

bool Visibility::isOrdered(const Routine &R) {
  return R.Decl && !R.Jumps && !Source.around(R.Decl).HasConditional;
}

bool Visibility::isUncaught(const Routine &R, Assumptions &Needs) {
  SmallVector<const Routine *> Pending{&R};
  llvm::DenseSet<const Routine *> Seen{&R};
  while (!Pending.empty()) {
    const Routine &Next = *Pending.pop_back_val();
    if (!Next.Decl || !isKnown(Next, Needs) ||
        Source.around(Next.Decl).HasConditional)
      return false;
    if (Next.Decl->isMain())
      continue;
    if (!isClosed(Next.Decl, Needs))
      return false;
    for (const Routine::Caller &Caller : Next.Callers) {
      if (Caller.InTry)
        return false;
      if (Seen.insert(Caller.In).second)
        Pending.push_back(Caller.In);
    }
  }
  return true;
}

} // namespace torchtidy::lowering::proof
