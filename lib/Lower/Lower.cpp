//===- Lower.cpp - Choosing what to lower ---------------------------------===//

#include "FunctionLowering.h"
#include "Proof/Proof.h"
#include "Recovery/Damage.h"
#include "Syntax.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/Model/Names.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torchtidy {
namespace lowering {

using ir::Node;
using ir::Op;

StringRef UnitLowering::keyOf(const NamedDecl *D) {
  StringRef &Key = Keys[D->getCanonicalDecl()];
  if (!Key.empty())
    return Key;
  SmallString<128> Usr;
  if (index::generateUSRForDecl(D, Usr))
    Usr = "local";
  // Closure types make different declarations share a USR.
  std::string Unique(Usr);
  for (unsigned N = 2; !UsedKeys.insert(Unique).second; ++N)
    Unique = (Usr + "~" + Twine(N)).str();
  return Key = IR.save(Unique);
}

StringRef UnitLowering::require(const NamedDecl *D) {
  if (Queued.insert(D->getCanonicalDecl()).second)
    Queue.push_back(D);
  return keyOf(D);
}

StringRef UnitLowering::requireDefaults(const CXXRecordDecl *Record) {
  return IR.save(require(Record) + "@defaults");
}

Node *UnitLowering::attribute(StringRef Key, StringRef Value) {
  Node *N = IR.make(Op::Attribute);
  N->Label = Key;
  N->Name = Value;
  return N;
}

uint32_t UnitLowering::flagsOf(const NamedDecl *D) {
  uint32_t Flags = 0;
  if (!D->isExternallyVisible() || D->getParentFunctionOrMethod())
    Flags |= ir::Internal;
  // Other units can use a global that a header declares.
  if (!Files.inMainFile(D) ||
      (isa<VarDecl>(D) && !Files.inMainFile(D->getCanonicalDecl())))
    Flags |= ir::InHeader;
  if (D->getAccess() == AS_private)
    Flags |= ir::Private;
  const auto *Record = dyn_cast<CXXRecordDecl>(D);
  if (!Record)
    Record = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  if (findBase(Record, names::ModuleClass))
    Flags |= ir::OfModule;
  if (findBase(Record, names::FunctionClass))
    Flags |= ir::OfAutograd;
  return Flags;
}

bool UnitLowering::usesTorch(const FunctionDecl *F) {
  if (const auto It = TorchUsers.find(F); It != TorchUsers.end())
    return It->second;
  bool Uses = TypeOf.involvesTorch(F->getType());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isImplicitObjectMemberFunction())
    Uses |= TypeOf.involvesTorch(Method->getThisType());
  forEachStmt(F->getBody(), [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S))
      Uses = Uses || TypeOf.involvesTorch(E->getType());
    // Such as GradMode::set_enabled, in which no LibTorch type appears.
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S);
        !Uses && Reference && isa<FunctionDecl>(Reference->getDecl()))
      Uses =
          StringRef(qualifiedName(Reference->getDecl())).starts_with("c10::");
    // A call that waits for a template's parameters has no type yet.
    if (const auto *Overloads = dyn_cast<UnresolvedLookupExpr>(S);
        !Uses && Overloads && Overloads->getNumDecls() &&
        Overloads->getQualifierLoc())
      Uses = inTorchNamespace(*Overloads->decls_begin());
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Uses |= isa<VarDecl>(D) &&
                TypeOf.involvesTorch(cast<VarDecl>(D)->getType());
    return !Uses;
  });
  return TorchUsers[F] = Uses;
}

/// Also through other functions, which may be defined in other units.
bool UnitLowering::mayCallCuda(const FunctionDecl *F) {
  if (Files.isLibrary(F))
    return F->getIdentifier() &&
           (!names::runtimeName(F->getName()).empty() ||
            M.action(Kind::Void, F->getName()) == Action::LaunchByDriver);
  if (!F->hasBody())
    return F->isUserProvided() && !F->getBuiltinID();
  if (const auto [It, New] = CudaCallers.try_emplace(F); !New)
    return It->second;
  bool Calls = false;
  forEachStmt(F->getBody(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Calls = Calls || isa<CUDAKernelCallExpr>(S) ||
            (Call && Call->getDirectCallee() &&
             mayCallCuda(Call->getDirectCallee()));
    return !Calls;
  });
  return CudaCallers[F] = Calls;
}

bool UnitLowering::matters(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  if (!F->hasBody(Definition) || Files.inMainFile(Definition) ||
      usesTorch(Definition) ||
      ((Context.getLangOpts().CUDA || find("cudaStream_t")) &&
       mayCallCuda(Definition)))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return (Method && (Method->isVirtual() || Method->getParent()->isLambda())) ||
         llvm::any_of(F->parameters(), [&](const ParmVarDecl *P) {
           return TypeOf.kindOf(P->getType()) == Kind::Function;
         });
}

void UnitLowering::collect(const Decl *D) {
  if (Files.isLibrary(D))
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    if (!F->doesThisDeclarationHaveABody() || F->isImplicit())
      return;
    Testing.note(F);
    if (F->isDependentContext())
      Patterns.push_back(F);
    else if (Files.inMainFile(F) || usesTorch(F) || mayHaveLostTorch(F))
      require(F);
  } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
    collect(Function->getTemplatedDecl());
    for (const FunctionDecl *Instance : Function->specializations())
      collect(Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    collect(Class->getTemplatedDecl());
    if (Class->isThisDeclarationADefinition())
      for (const CXXRecordDecl *Instance : Class->specializations())
        collect(Instance);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (Friend->getFriendDecl())
      collect(Friend->getFriendDecl());
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    if (Variable->hasInit() && !D->getDeclContext()->isDependentContext() &&
        TypeOf.involvesTorch(Variable->getType()))
      require(Variable);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
                 D)) {
    for (const Decl *Inner : cast<DeclContext>(D)->decls())
      collect(Inner);
  }
}

/// Whether LibTorch is named in a function that may have lost statements.
bool UnitLowering::mayHaveLostTorch(const FunctionDecl *F) {
  return hasErrors() && llvm::any_of(Text.in(Text.written(F->getSourceRange())),
                                     [](const Word &W) {
                                       return names::isTorchNamespace(W.Text) &&
                                              W.Text != "at";
                                     });
}

bool UnitLowering::hasErrors(const FunctionDecl *F) {
  bool Broken = F->isInvalidDecl() || Recovered.contains(F) ||
                isDamaged(F->getBody()) ||
                !errorsIn(Text.written(F->getSourceRange())).empty();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *I : Constructor->inits())
      Broken |= isDamaged(I->getInit());
  return Broken;
}

bool UnitLowering::hasErrors() const {
  return Parsed.Incomplete || Context.getDiagnostics().hasErrorOccurred();
}

SmallVector<SourceLocation> UnitLowering::errorsIn(Stretch Within) const {
  SmallVector<SourceLocation> Found;
  for (const SourceLocation Error : Parsed.Errors)
    if (const SourceLocation Loc = Context.getSourceManager().getFileLoc(Error);
        Within && Within.contains(Loc))
      Found.push_back(Loc);
  return Found;
}

void UnitLowering::skip(const FunctionDecl *F, StringRef Why, bool InPart) {
  // What it calls or uses must not be taken to have no other user.
  llvm::SmallSetVector<StringRef, 8> Names;
  if (!InPart)
    for (const Word &W : Text.in(Text.written(F->getSourceRange())))
      if (W.isName())
        Names.insert(W.Text);
  Node *Unknown = IR.make(Op::Havoc);
  Unknown->Name = IR.save(llvm::join(Names, " "));
  Node *N = Declarations.emplace_back(IR.make(Op::Skipped, {Unknown}));
  N->Name = Why;
  if (InPart || usesTorch(F))
    N->Flags |= ir::UsesTorch;
  N->Text = IR.save(qualifiedName(F));
  N->Where = Files.span(F->getLocation());
}

void UnitLowering::lowerFunction(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  if (!F->hasBody(Definition) || !Definition->getBody() ||
      Files.isLibrary(Definition))
    return;
  if (Definition->hasAttr<CUDAGlobalAttr>() ||
      (Definition->hasAttr<CUDADeviceAttr>() &&
       !Definition->hasAttr<CUDAHostAttr>()))
    return;
  if (const FunctionDecl *Pattern =
          Definition->getTemplateInstantiationPattern())
    Instantiated.insert(Pattern->getCanonicalDecl());
  FunctionLowering Body(*this);
  Node *N = Body.function(Definition);
  if (!N)
    return skip(Definition, ir::NestedTooDeeply, /*InPart=*/false);
  if (usesTorch(Definition) || Body.lostTensorCall())
    N->Flags |= ir::UsesTorch;
  Declarations.push_back(N);
  if (Body.hasUnknownCode())
    Recovered.insert(Definition);
  if (Body.lostTensorCall())
    skip(Definition, ir::ErrorHidesCall,
         /*InPart=*/true);
}

void UnitLowering::lowerClass(const CXXRecordDecl *Record) {
  Record = Record->getDefinition();
  if (!Record)
    return;
  SmallVector<Node *> Attributes;
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (TypeOf.kindOf(Base.getType()) == Kind::Record)
      Attributes.push_back(
          attribute("base", require(recordOf(Base.getType()))));

  const auto AddMethod = [&](const FunctionDecl *F) {
    const bool NeverInstantiated =
        F->getTemplateInstantiationPattern() && !F->hasBody();
    if (F->isUserProvided() && !F->isPureVirtual() && !NeverInstantiated &&
        matters(F))
      Attributes.push_back(attribute("method", require(F)));
  };
  bool HasDefaults = !Record->hasUserDeclaredConstructor();
  for (const Decl *D : Record->decls()) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      HasDefaults |=
          Constructor->isDefaultConstructor() && !Constructor->isUserProvided();
    if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
      AddMethod(Method);
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      llvm::for_each(Template->specializations(), AddMethod);
  }
  if (Node *Defaults =
          HasDefaults ? FunctionLowering(*this).defaults(Record) : nullptr) {
    Declarations.push_back(Defaults);
    Attributes.push_back(attribute("method", Defaults->Name));
  }
  Node *N = Declarations.emplace_back(IR.make(Op::Class, Attributes));
  N->Name = keyOf(Record);
  N->Text = IR.save(qualifiedName(Record));
  N->Flags = flagsOf(Record);
  N->Where = Files.span(Record->getLocation());
}

const NamedDecl *UnitLowering::find(StringRef Name) const {
  const DeclContext *In = Context.getTranslationUnitDecl();
  const NamedDecl *Found = nullptr;
  for (const StringRef Part : llvm::split(Name, "::")) {
    if (!In)
      return nullptr;
    const auto All = In->lookup(&Context.Idents.get(Part));
    Found = All.empty() ? nullptr : All.front();
    In = dyn_cast_or_null<DeclContext>(Found);
  }
  return Found;
}

void UnitLowering::lowerQueued() {
  while (NextQueued < Queue.size()) {
    const NamedDecl *D = Queue[NextQueued++];
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      lowerFunction(F);
    else if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
      lowerClass(Record);
    else if (Node *N = FunctionLowering(*this).global(cast<VarDecl>(D)))
      Declarations.push_back(N);
  }
}

void UnitLowering::run() {
  const TranslationUnitDecl *TU = Context.getTranslationUnitDecl();
  const auto Defined = [&](StringRef Name) -> const CXXRecordDecl * {
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(find(Name));
    return Class ? Class->getDefinition() : nullptr;
  };
  const CXXRecordDecl *Tensor = Defined(names::TensorClass);
  // Loading a precompiled header's declarations would cost more than all else.
  for (const Decl *D : SmallVector<const Decl *>(TU->noload_decls_begin(),
                                                 TU->noload_decls_end()))
    collect(D);

  lowerQueued();
  const std::vector<Node *> Permits =
      Tensor ? proof::permits(*this, Queue) : std::vector<Node *>();
  for (const FunctionDecl *Pattern : Patterns)
    if (!Instantiated.contains(Pattern->getCanonicalDecl()) &&
        (usesTorch(Pattern) || mayHaveLostTorch(Pattern) ||
         // A type that depends on a parameter may have a tensor in it.
         Files.text(Pattern->getSourceRange()).contains("Tensor")))
      require(Pattern);
  lowerQueued();
  llvm::append_range(Declarations, Permits);

  for (const Remark &R : Parsed.Remarks)
    Declarations.emplace_back(attribute(R.Label, IR.save(R.Text)))->Where =
        Files.span(R.Where);

  Node *Root = IR.make(Op::Unit, Declarations);
  Root->Name = Files.path(Context.getSourceManager().getMainFileID());
  if (!Tensor && (Tensor = Defined(names::StableTensorClass))) {
    Root->Flags = ir::Stable;
    Root->Number = find(names::StableStreamHandle) != nullptr;
  }
  // Kernels may have ATen's streams and guards, but not the class itself.
  if (!Tensor)
    Tensor = Defined(names::TensorImplClass);
  Root->Text = Tensor ? IR.save(Files.torchVersion(Tensor)) : "";
  // The namespace in which a fix can name dtypes.
  Root->Label = find("torch::kFloat32") ? "torch" : "at";
  IR.Root = Root;
}

} // namespace lowering

Lowered lower(ASTContext &Context, const Model &M, const ParseRecord &Parsed) {
  Lowered Out{std::make_unique<ir::Unit>(), {}};
  lowering::UnitLowering(Context, M, Out, Parsed).run();
  return Out;
}

} // namespace torchtidy
