//===- Construction.cpp - Lowering the making of objects ------------------===//

#include "FunctionLowering.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

Node *FunctionLowering::initialise(Node *Target, QualType T, const Expr *Init) {
  const Expr *Core = Init->IgnoreImplicit();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Core))
    Core = Default->getExpr()->IgnoreImplicit();
  // In place, so that a pointer to the object taken by its constructor holds.
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Core);
      Construct && !T->isReferenceType() && TypeOf.kindOf(T) == Kind::Record)
    return buildAt(Target, T, {Construct->getArgs(), Construct->getNumArgs()},
                   Construct->getConstructor());
  Node *N = make(Op::Assign,
                 {Target, T->isReferenceType() ? place(Init) : value(Init)});
  N->Flags = ir::Initialises;
  N->Type = T->isReferenceType() ? Kind::Pointer : Kind::Other;
  N->Text = Target->Text;
  return at(N, Init->getSourceRange());
}

StringRef FunctionLowering::className(QualType T) {
  const CXXRecordDecl *Record = recordOf(T);
  if (!Record || TypeOf.kindOf(Record) == Kind::Record)
    return Record ? U.require(Record) : "";
  StringRef Name = Record->getName();
  Name.consume_back("Impl");
  return U.IR.save(Name);
}

Node *FunctionLowering::construct(const CXXConstructExpr *E) {
  Node *N =
      build(E->getType(), {E->getArgs(), E->getNumArgs()}, E->getConstructor());
  return N->Code == Op::Make && !N->Where.Line ? at(N, E->getSourceRange()) : N;
}

bool FunctionLowering::isCopy(QualType T, Arguments Args,
                              const CXXConstructorDecl *Chosen) {
  // The copy of a base is of another class than its source.
  if (Args.size() == 1 && TypeOf.kindOf(T) == Kind::Record &&
      recordOf(T)->hasDefinition() && recordOf(T)->isPolymorphic() &&
      recordOf(Args[0]->IgnoreImpCasts()->getType()) != recordOf(T))
    return false;
  if (Chosen)
    return Chosen->isCopyOrMoveConstructor() &&
           (!Chosen->isUserProvided() || U.Files.isLibrary(Chosen));
  return Args.size() == 1 &&
         (!T->isRecordType() ||
          U.Context.hasSameUnqualifiedType(T, Args[0]->getType()));
}

/// Overload resolution happens inside the library; arity and kinds suffice.
const CXXConstructorDecl *
FunctionLowering::chooseConstructor(const CXXRecordDecl *Record,
                                    Arguments Args) {
  const CXXConstructorDecl *Best = nullptr;
  int BestScore = -1;
  for (const CXXConstructorDecl *Candidate : Record->ctors()) {
    if (Candidate->isCopyOrMoveConstructor() || Candidate->isDeleted() ||
        Candidate->isImplicit() ||
        Args.size() < Candidate->getMinRequiredArguments() ||
        Args.size() > Candidate->getNumParams())
      continue;
    int Score = 0;
    for (const auto [Arg, P] : llvm::zip(Args, Candidate->parameters()))
      Score += (TypeOf.kindOf(Arg->getType()) == TypeOf.kindOf(P->getType())) +
               U.Context.hasSameUnqualifiedType(
                   Arg->getType(), P->getType().getNonReferenceType());
    if (Score > BestScore) {
      Best = Candidate;
      BestScore = Score;
    }
  }
  return Best;
}

Node *FunctionLowering::buildAt(Node *Target, QualType T, Arguments Args,
                                const CXXConstructorDecl *Chosen) {
  const CXXRecordDecl *Record = recordOf(T);
  const auto Initialise = [&](Node *Value) {
    Node *N = make(Op::Assign, {Target, Value});
    N->Flags = ir::Initialises;
    return N;
  };
  if (TypeOf.kindOf(T) != Kind::Record || !Record->hasDefinition() ||
      isCopy(T, Args, Chosen))
    return Initialise(build(T, Args, Chosen));
  if (!Chosen)
    Chosen = chooseConstructor(Record, Args);
  if (!Chosen && !Args.empty() && Record->isAggregate())
    return Initialise(aggregate(T, Args));
  if (Chosen && Chosen->isInheritingConstructor())
    Chosen = Chosen->getInheritedConstructor().getConstructor();

  Nodes Operands{Target};
  StringRef Constructor;
  if (Chosen && Chosen->isUserProvided() && !U.Files.isLibrary(Chosen)) {
    userArguments(Chosen, Args, Operands);
    Constructor = U.matters(Chosen) ? U.require(Chosen) : "";
  } else if (Args.empty()) {
    Constructor = U.requireDefaults(Record);
  } else {
    libraryArguments(nullptr, Args, Operands);
  }
  Node *N = make(Op::Construct, Operands, Constructor);
  N->Text = U.require(Record);
  N->Flags = ir::HasThis | (U.flagsOf(Record) & ir::OfModule);
  return N;
}

/// A module holder builds its module from its own arguments.
Node *FunctionLowering::buildOwner(QualType T, Arguments Args) {
  const QualType Pointee = TypeOf.pointeeOf(T);
  const bool IsHolder = findBase(recordOf(T), names::ModuleHolderClass);
  if (!IsHolder && Args.size() > 1 &&
      TypeOf.kindOf(Args[1]->getType()) == Kind::Function) {
    Node *Deleter = make(Op::Make, {value(Args[1])});
    return make(Op::Sequence, {Deleter, value(Args[0])});
  }
  if (Args.empty() ? !IsHolder : Args[0]->getType()->isNullPtrType())
    return make(Op::Empty);
  const bool Shares =
      Args.size() == 1 && TypeOf.kindOf(Args[0]->getType()) == Kind::Owner &&
      recordOf(TypeOf.pointeeOf(Args[0]->getType())) == recordOf(Pointee);
  if (!IsHolder || Shares)
    return value(Args[0]);
  return buildAt(make(Op::New), Pointee, Args);
}

/// That of a `std::array`, and zero for any other class.
static int64_t fixedLength(const CXXRecordDecl *Record) {
  const auto *Array = Record && llvm::hasSingleElement(Record->fields())
                          ? Record->getASTContext().getAsConstantArrayType(
                                Record->field_begin()->getType())
                          : nullptr;
  return Array ? Array->getSExtSize() : 0;
}

Node *FunctionLowering::build(QualType T, Arguments Args,
                              const CXXConstructorDecl *Chosen) {
  const Nesting Level(*this);
  if (T.isNull() || TooDeep)
    return make(Op::Unknown);
  if (isCopy(T, Args, Chosen))
    return value(Args[0]);
  const Kind K = TypeOf.kindOf(T);
  const CXXRecordDecl *Record = recordOf(T);
  Node *N = nullptr;
  // A guess may be the whole list or all the options, whichever constructor
  // happened to take it.
  if (U.hasErrors() && Args.size() == 1 && isGuess(Args[0]) &&
      llvm::is_contained({Kind::Options, Kind::List, Kind::Wrapper}, K)) {
    N = make(Op::Unknown, {value(Args[0])});
  } else if (K == Kind::Record && Record && Record->hasDefinition()) {
    N = make(Op::Take, {buildAt(make(Op::Temporary), T, Args, Chosen)});
  } else if (K == Kind::Function && wrappedFunction(Record)) {
    N = functionValue(wrappedFunction(Record));
  } else if (K == Kind::Owner) {
    N = buildOwner(T, Args);
  } else {
    Nodes Operands;
    libraryArguments(Chosen, Args, Operands);
    if (K == Kind::Buffer)
      matrixArguments(T, Operands);
    N = make(Op::Make, Operands, className(T));
    N->Number = K == Kind::List ? fixedLength(Record) : 0;
    if (!Args.empty())
      at(N, {Args.front()->getBeginLoc(), Args.back()->getEndLoc()});
  }
  N->Type = K;
  return N;
}

/// Whether the code gives no sign that `E` is a number.
static bool mayBeList(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(written(E));
  return E->getType()->isIntegerType() && Call &&
         isGuessed(Call->getCalleeDecl());
}

Node *FunctionLowering::aggregate(QualType T, Arguments Elements) {
  const Kind K = TypeOf.kindOf(T);
  const CXXRecordDecl *Record = recordOf(T);
  if (!Record && !T->isArrayType())
    return Elements.empty() ? make(T->isPointerType() ? Op::Empty : Op::Unknown)
                            : value(Elements[0]);
  // One guessed value in braces may itself be the list.
  if (U.hasErrors() && !Record && Elements.size() == 1 && Elements[0] &&
      mayBeList(Elements[0])) {
    Node *List = make(Op::Unknown, {value(Elements[0])});
    List->Type = Kind::List;
    return List;
  }
  // std::array's only member is an array.
  if (Record && K == Kind::List && Elements.size() == 1)
    return value(Elements[0]);

  Nodes Parts;
  const unsigned Bases = Record ? Record->getNumBases() : 0;
  SmallVector<const FieldDecl *> Members;
  if (Record)
    llvm::append_range(Members, Record->fields());
  for (const auto [I, Element] : llvm::enumerate(Elements)) {
    const FieldDecl *Member =
        I >= Bases && I - Bases < Members.size() ? Members[I - Bases] : nullptr;
    // A pointer that is left out of a library's struct is null.
    const bool IsNull = K == Kind::Other && Element &&
                        isa<ImplicitValueInitExpr>(Element) &&
                        Element->getType()->isPointerType();
    Node *Part = IsNull     ? make(Op::Empty)
                 : !Element ? make(Op::Unknown)
                 : Member && Member->getType()->isReferenceType()
                     ? place(Element)
                     : value(Element);
    Part->Label = Member ? field(make(Op::This), Member)->Name : "";
    Parts.push_back(Part);
  }
  Node *N =
      make(Op::Aggregate, Parts, K == Kind::Record ? U.require(Record) : "");
  N->Type = K;
  // An array's trailing elements may be left out of its initialiser.
  const auto *Array = U.Context.getAsConstantArrayType(T);
  N->Number = Array ? Array->getSize().getZExtValue() : Parts.size();
  return N;
}

} // namespace torchtidy::lowering
