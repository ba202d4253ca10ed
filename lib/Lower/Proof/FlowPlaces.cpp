//===- FlowPlaces.cpp - What can hold a tensor ----------------------------===//
//
// A container, its elements and its iterators are one place. So is a member in
// all the objects of its class, which makes the objects themselves no places.
//
//===----------------------------------------------------------------------===//

#include "FlowBuilder.h"

using namespace clang;

namespace torchtidy::lowering::proof {

FlowBuilder::Holds FlowBuilder::holds(QualType T) {
  if (T.isNull())
    return Holds::Nothing;
  T = T.getCanonicalType();
  if (T->isReferenceType() || T->isPointerType())
    return holds(T->getPointeeType()) == Holds::Nothing ? Holds::Nothing
                                                        : Holds::References;
  if (T->isArrayType())
    return holds(QualType(T->getArrayElementTypeNoTypeQual(), 0));
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record)
    return Holds::Nothing;
  if (const auto Known = Holders.find(Record); Known != Holders.end())
    return Known->second;
  const Holds Answer = holds(Record);
  return Holders[Record] = Answer;
}

FlowBuilder::Holds FlowBuilder::holds(const CXXRecordDecl *Record) {
  if (!U.Files.isLibrary(Record))
    return Holds::Nothing;
  const std::string Name = qualifiedName(Record);
  if (U.M.kindOf(Name) == Kind::Tensor)
    return Holds::Values;
  if (!U.M.has(Name, Trait::OnlyHolds))
    return Holds::Nothing;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  if (!Instance)
    return Holds::Values;
  Holds Most = Holds::Nothing;
  SmallVector<TemplateArgument> List(Instance->getTemplateArgs().asArray());
  for (size_t I = 0; I < List.size(); ++I) {
    const TemplateArgument Argument = List[I];
    if (Argument.getKind() == TemplateArgument::Pack)
      llvm::append_range(List, Argument.pack_elements());
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    // An allocator of the user's, say, would get to see the tensors.
    if (llvm::is_contained({Kind::Record, Kind::Function},
                           TypeOf.kindOf(Argument.getAsType())))
      return Holds::Nothing;
    Most = std::max(Most, holds(Argument.getAsType()));
  }
  const bool Refers =
      U.M.has(Name, Trait::Borrows) || U.M.kindOf(Name) == Kind::Pointer;
  return Most != Holds::Nothing && Refers ? Holds::References : Most;
}

void FlowBuilder::lend(ArrayRef<TemplateArgument> List) {
  for (const TemplateArgument &Argument : List)
    if (Argument.getKind() == TemplateArgument::Pack)
      lend(Argument.pack_elements());
    else if (Argument.getKind() == TemplateArgument::Type)
      lend(Argument.getAsType());
}

void FlowBuilder::lend(QualType T) {
  const Type *Plain = T.getNonReferenceType().getCanonicalType().getTypePtr();
  while (Plain->isPointerType() || Plain->isArrayType())
    Plain = Plain->getPointeeOrArrayElementType();
  const CXXRecordDecl *Record = Plain->getAsCXXRecordDecl();
  if (!Record || !LentTypes.insert(Record->getCanonicalDecl()).second)
    return;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    lend(Instance->getTemplateArgs().asArray());
  // A guard inside another object may outlive its block.
  F.LendsInferenceGuard |=
      Record->getIdentifier() && U.M.has(Record->getName(), Trait::Inference);
  if (U.Files.isLibrary(Record))
    return;
  F.Lent.insert(Record->getCanonicalDecl());
  if (Record->hasDefinition())
    for (const CXXBaseSpecifier &Base : Record->bases())
      lend(Base.getType());
}

void FlowBuilder::read(SourceLocation Name) {
  if (U.Files.isWritten(Name))
    F.Read.insert(U.Context.getSourceManager().getFileLoc(Name));
}

Routine &FlowBuilder::routine(const FunctionDecl *Function) {
  Routine *&Known = F.RoutineOf[Function->getCanonicalDecl()];
  if (Known)
    return *Known;
  Routine &New = *(Known = &F.Routines.emplace_back());
  const FunctionDecl *Definition = Function->getDefinition();
  New.Decl = Definition ? Definition : Function;
  if (Definition)
    PendingFunctions.push_back(&New);
  else if (!Function->isPureVirtual() && !Function->isImplicit() &&
           !Function->isDefaulted())
    F.Unresolved = true;
  return New;
}

Place *FlowBuilder::temporary(uint8_t Hazards) {
  Place &P = F.Places.emplace_back();
  P.Hazards = Hazards;
  P.Born = Now;
  P.Users = {Current};
  return &P;
}

Place *FlowBuilder::unknown(QualType T, bool IsReference) {
  const Holds What = holds(T);
  if (What == Holds::Nothing)
    return nullptr;
  return temporary(IsReference || What == Holds::References ? Unknown
                                                            : Foreign);
}

/// Whether what is stored in a `T` can show in another object.
static bool isWritableThrough(QualType T) {
  return T->isReferenceType() && !T.getNonReferenceType().isConstQualified();
}

Place *FlowBuilder::variable(const ValueDecl *D) {
  const QualType T = D->getType();
  if (holds(T) == Holds::Nothing)
    return nullptr;
  const auto *Variable = dyn_cast<VarDecl>(D);
  const auto *Member = dyn_cast<FieldDecl>(D);
  if (U.Files.isLibrary(D) || (Member && Member->getParent()->isUnion()))
    return temporary(Unknown);
  Place *&Known = Places[D->getCanonicalDecl()];
  if (Known) {
    if (!llvm::is_contained(Known->Users, Current))
      Known->Users.push_back(Current);
    return Known;
  }
  Place *P = Known = temporary();
  read(D->getLocation());
  if (Member || (Variable && Variable->hasGlobalStorage())) {
    // It can be read before it is initialised, or after its object has moved.
    P->Hazards = Undefined;
    P->Born = 0;
  }
  if (Member || (Variable && !Variable->isLocalVarDeclOrParm()) ||
      (Variable && Variable->hasExternalStorage())) {
    P->Shared = D;
    P->IfNamed = Unknown;
    const Expr *Init = Member ? Member->getInClassInitializer()
                              : Variable->getAnyInitializer();
    if (Init)
      PendingValues.emplace_back(D, Init);
    else if (Member ? Member->hasInClassInitializer()
                    : !Variable->hasDefinition())
      P->Hazards |= Unknown;
    return P;
  }
  P->Local = D;
  if (const auto *Owner = dyn_cast<FunctionDecl>(D->getDeclContext());
      Owner && isa<ParmVarDecl>(D)) {
    P->Shared = Owner;
    P->IfNamed = isWritableThrough(T) ||
                         holds(T.getNonReferenceType()) == Holds::References
                     ? Unknown
                     : Foreign;
    P->Born = 0;
    P->Users = {&routine(Owner)};
  }
  return P;
}

Place *FlowBuilder::result(const FunctionDecl *Function) {
  const Holds What = holds(Function->getReturnType());
  if (What == Holds::Nothing)
    return nullptr;
  const Routine &Owner = routine(Function);
  Place *&Known = Places[Function->getCanonicalDecl()];
  if (!Known) {
    Known = temporary();
    Known->Born = 0;
    Known->Users = {&Owner};
    Known->Shared = Owner.Decl;
    Known->IfNamed = What == Holds::References ? Unknown : Escapes;
  }
  return Known;
}

void FlowBuilder::mark(Place *P, uint8_t Hazards) {
  if (P)
    P->Hazards |= Hazards;
}

void FlowBuilder::link(Place *From, Place *To, uint8_t Links) {
  if (!From || !To || From == To)
    return;
  From->Out.push_back({To, Links});
  To->In.push_back({From, Links});
}

void FlowBuilder::bind(Place *From, Place *To, QualType T) {
  if (!From || !To) {
    mark(From, Unknown);
    return mark(To, Unknown);
  }
  link(From, To, Copy);
  if (holds(T) == Holds::References)
    Histories[From].Referenced = true;
  if (isWritableThrough(T) ||
      holds(T.getNonReferenceType()) == Holds::References)
    link(To, From, Copy);
}

} // namespace torchtidy::lowering::proof
