//===- Lower.cpp - Choosing what to lower ---------------------------------===//

#include "FunctionLowering.h"
#include "Proof/Proof.h"
#include "Syntax.h"
#include "libtorch-tidy/Model/Names.h"
#include "clang/Index/USRGeneration.h"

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
  if (findBase(Record, "torch::nn::Module"))
    Flags |= ir::OfModule;
  if (findBase(Record, "torch::autograd::Function"))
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
    return !Uses;
  });
  return TorchUsers[F] = Uses;
}

static bool callsCuda(const FunctionDecl *F) {
  bool Calls = false;
  forEachStmt(F->getBody(), [&](const Stmt *S) {
    const auto *Reference = dyn_cast<DeclRefExpr>(S);
    Calls |= isa<CUDAKernelCallExpr>(S) ||
             (Reference && Reference->getDecl()->getIdentifier() &&
              Reference->getDecl()->getName().starts_with("cuda"));
    return !Calls;
  });
  return Calls;
}

bool UnitLowering::matters(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  if (!F->hasBody(Definition) || Files.inMainFile(Definition) ||
      usesTorch(Definition) ||
      (Context.getLangOpts().CUDA && callsCuda(Definition)))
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
    if (F->doesThisDeclarationHaveABody() && !F->isDependentContext() &&
        !F->isImplicit() && (Files.inMainFile(F) || usesTorch(F)))
      require(F);
  } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
    for (const FunctionDecl *Instance : Function->specializations())
      collect(Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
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
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D) &&
             !cast<DeclContext>(D)->isDependentContext()) {
    for (const Decl *Inner : cast<DeclContext>(D)->decls())
      collect(Inner);
  }
}

static bool isBroken(const Stmt *Code, bool InTemplate = false) {
  bool Broken = false;
  forEachStmt(Code, [&](const Stmt *S) {
    // Arguments for an object of a broken class are left without a type, and
    // so are those that wait for a template's parameters.
    if (const auto *E = dyn_cast<Expr>(S))
      Broken |= E->containsErrors() || (E->getType().isNull() && !InTemplate);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
        Lambda && Lambda->isGenericLambda() && !InTemplate) {
      Broken |= isBroken(Lambda, /*InTemplate=*/true);
      return false;
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Broken |= D->isInvalidDecl();
    return !Broken;
  });
  return Broken;
}

bool UnitLowering::hasErrors(const FunctionDecl *F) {
  bool Broken = F->isInvalidDecl() || isBroken(F->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *I : Constructor->inits())
      Broken |= isBroken(I->getInit());
  if (Broken || Errors.empty())
    return Broken;
  // Clang drops some broken statements without a trace in the AST.
  const ir::Span Whole = Files.span(F->getSourceRange());
  return llvm::any_of(Errors, [&](SourceLocation Error) {
    return Whole.contains(Files.span(Error));
  });
}

bool UnitLowering::hasErrors() const {
  return !Errors.empty() || Context.getDiagnostics().hasErrorOccurred();
}

void UnitLowering::skip(const FunctionDecl *F, StringRef Why) {
  // What it calls must not be taken to run with grad mode on if it has a guard.
  SmallVector<Node *> Callees;
  SmallVector<Node *> Uses;
  bool HasGuard = false;
  forEachStmt(F->getBody(), [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && isa<FieldDecl>(Member->getMemberDecl()) &&
        !Files.isLibrary(Member->getMemberDecl()))
      Uses.push_back(
          attribute("uses", IR.save(qualifiedName(Member->getMemberDecl()))));
    HasGuard |= E && TypeOf.kindOf(E->getType()) == Kind::Guard;
    if (const auto *Callee =
            isa<DeclRefExpr, MemberExpr>(S)
                ? dyn_cast_or_null<FunctionDecl>(E->getReferencedDeclOfCallee())
                : nullptr) {
      HasGuard |= qualifiedName(Callee) == "c10::GradMode::set_enabled";
      if (!Files.isLibrary(Callee))
        Callees.push_back(attribute("guards", keyOf(Callee)));
      else if (M.action(Kind::Void, freeName(Callee)) == Action::Grad &&
               F->getNameAsString() == names::Forward)
        Uses.push_back(attribute("differentiates", names::Forward));
    }
    return true;
  });
  if (HasGuard)
    llvm::append_range(Uses, Callees);
  Node *N = Declarations.emplace_back(IR.make(Op::Skipped, Uses));
  N->Name = Why;
  if (usesTorch(F))
    N->Flags |= ir::UsesTorch;
  N->Text = IR.save(qualifiedName(F));
  N->Where = Files.span(F->getLocation());
}

void UnitLowering::lowerFunction(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  if (!F->hasBody(Definition) || !Definition->getBody() ||
      Definition->isDependentContext() || Files.isLibrary(Definition))
    return;
  if (Definition->hasAttr<CUDAGlobalAttr>() ||
      (Definition->hasAttr<CUDADeviceAttr>() &&
       !Definition->hasAttr<CUDAHostAttr>()))
    return;
  if (hasErrors(Definition)) {
    if (Context.getLangOpts().CUDA && !usesTorch(Definition))
      outline(Definition);
    return skip(Definition, "it contains a compile error");
  }
  Node *N = FunctionLowering(*this).function(Definition);
  if (!N)
    return skip(Definition, "it is nested too deeply");
  if (usesTorch(Definition))
    N->Flags |= ir::UsesTorch;
  Declarations.push_back(N);
}

void UnitLowering::lowerClass(const CXXRecordDecl *Record) {
  Record = Record->getDefinition();
  if (!Record || Record->isInvalidDecl())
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

static const NamedDecl *lookUp(ASTContext &Context, const DeclContext *In,
                               StringRef Name) {
  if (!In)
    return nullptr;
  const auto Found = In->lookup(&Context.Idents.get(Name));
  return Found.empty() ? nullptr : Found.front();
}

void UnitLowering::run(ArrayRef<Remark> Remarks) {
  const TranslationUnitDecl *TU = Context.getTranslationUnitDecl();
  const auto Member = [&](StringRef Namespace, StringRef Name) {
    return lookUp(
        Context,
        dyn_cast_or_null<NamespaceDecl>(lookUp(Context, TU, Namespace)), Name);
  };
  const NamedDecl *Tensor = Member("at", "Tensor");
  // Loading a precompiled header's declarations would cost more than all else.
  for (const Decl *D : SmallVector<const Decl *>(TU->noload_decls_begin(),
                                                 TU->noload_decls_end()))
    collect(D);

  for (size_t Next = 0; Next < Queue.size();) {
    const NamedDecl *D = Queue[Next++];
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      lowerFunction(F);
    else if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
      lowerClass(Record);
    else if (Node *N = FunctionLowering(*this).global(cast<VarDecl>(D)))
      Declarations.push_back(N);
  }
  if (Tensor)
    llvm::append_range(Declarations, proof::permits(*this, Queue));

  for (const Remark &R : Remarks)
    Declarations.emplace_back(attribute(R.Label, IR.save(R.Text)))->Where =
        Files.span(R.Where);

  Node *Root = IR.make(Op::Unit, Declarations);
  Root->Name = Files.path(Context.getSourceManager().getMainFileID());
  Root->Text = Tensor ? IR.save(Files.torchVersion(Tensor)) : "";
  // The namespace in which a fix can name dtypes.
  Root->Label = Member("torch", "kFloat32") ? "torch" : "at";
  IR.Root = Root;
}

} // namespace lowering

Lowered lower(ASTContext &Context, const Model &M,
              ArrayRef<SourceLocation> Errors, ArrayRef<Remark> Remarks) {
  Lowered Out{std::make_unique<ir::Unit>(), {}};
  lowering::UnitLowering(Context, M, Out, Errors).run(Remarks);
  return Out;
}

} // namespace torchtidy
