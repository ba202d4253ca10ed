//===- Types.cpp - What C++ types mean to the analysis --------------------===//

#include "Types.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

static constexpr llvm::StringLiteral Holder = "torch::nn::ModuleHolder";

std::string qualifiedName(const NamedDecl *D) {
  std::string Name = D->getDeclName().getAsString();
  for (const DeclContext *C = D->getDeclContext(); C; C = C->getParent())
    if (const auto *Outer = dyn_cast<NamedDecl>(C);
        Outer && !C->isInlineNamespace() && Outer->getDeclName())
      Name.insert(0, Outer->getDeclName().getAsString() + "::");
  return Name;
}

std::string plainName(const FunctionDecl *F) {
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(F))
    return Conversion->getConversionType()->isBooleanType()
               ? "has_value"
               : "operator-conversion";
  return F->getDeclName().getAsString();
}

std::string freeName(const FunctionDecl *F) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    return Method->getParent()->getNameAsString() + "::" + plainName(F);
  const std::string Qualified = qualifiedName(F);
  if (StringRef(Qualified).starts_with("torch::jit::"))
    return "jit::" + plainName(F);
  if (const auto [Scope, Plain] = StringRef(Qualified).rsplit("::");
      names::isPrefixNamespace(Scope))
    return (Scope + "_" + Plain).str();
  const auto [Outermost, Rest] = StringRef(Qualified).split("::");
  return Rest.empty() ? Qualified : (Outermost + "::" + plainName(F)).str();
}

const CXXRecordDecl *findBase(const CXXRecordDecl *Record, StringRef Name) {
  if (!Record)
    return nullptr;
  if (Record->getIdentifier() && Name.ends_with(Record->getName()) &&
      qualifiedName(Record) == Name)
    return Record;
  if (Record->hasDefinition())
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const auto *Found = findBase(recordOf(Base.getType()), Name))
        return Found;
  return nullptr;
}

const CXXRecordDecl *recordOf(QualType T) {
  return T.isNull() ? nullptr : T.getNonReferenceType()->getAsCXXRecordDecl();
}

QualType typeArgument(const CXXRecordDecl *Record, unsigned Index) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Record);
  if (!Instance || Index >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

Kind Types::kindOf(QualType T) {
  if (T.isNull())
    return Kind::Other;
  T = T.getNonReferenceType().getCanonicalType();
  if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl())
    return kindOf(Record);
  if (T->isVoidType())
    return Kind::Void;
  if (T->isBooleanType())
    return Kind::Bool;
  if (T->isEnumeralType())
    return M.kindOf(qualifiedName(T->getAsTagDecl())).value_or(Kind::Int);
  if (T->isIntegerType())
    return Kind::Int;
  if (T->isRealFloatingType())
    return Kind::Real;
  if (T->isFunctionType() || T->isFunctionPointerType())
    return Kind::Function;
  if (T->isPointerType() || T->isArrayType()) {
    if (Context.hasSameUnqualifiedType(
            QualType(T->getPointeeOrArrayElementType(), 0), Context.CharTy))
      return Kind::String;
    return T->isArrayType() ? Kind::List : Kind::Pointer;
  }
  return Kind::Other;
}

Kind Types::kindOf(const CXXRecordDecl *Record) {
  if (const auto It = Kinds.find(Record); It != Kinds.end())
    return It->second;
  const Kind K = classify(Record);
  return Kinds[Record] = K;
}

Kind Types::classify(const CXXRecordDecl *Record) {
  if (Record->isLambda())
    return Kind::Function;
  // TORCH_MODULE declares a holder in the user's own file.
  if (!Files.isLibrary(Record))
    return findBase(Record, Holder) && Record->field_empty() ? Kind::Owner
                                                             : Kind::Record;
  const std::string Name = qualifiedName(Record);
  if (const std::optional<Kind> K = M.kindOf(Name))
    return *K;
  if ((StringRef(Name).starts_with("torch::nn::") ||
       StringRef(Name).starts_with("torch::optim::")) &&
      StringRef(Name).ends_with("Options"))
    return Kind::Settings;
  if (Record->hasDefinition())
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const Kind K = kindOf(Base.getType()); K != Kind::Other)
        return K;
  return Kind::Other;
}

bool Types::isFullTensor(QualType T) {
  return kindOf(T) == Kind::Tensor && findBase(recordOf(T), names::TensorClass);
}

bool Types::leadsToTensors(QualType T) {
  const Kind K = kindOf(T);
  if (!llvm::is_contained({Kind::List, Kind::Wrapper, Kind::Pointer}, K))
    return K == Kind::Tensor;
  T = T.getNonReferenceType();
  return leadsToTensors(recordOf(T)
                            ? typeArgument(recordOf(T), 0)
                            : QualType(T->getPointeeOrArrayElementType(), 0));
}

bool inTorchNamespace(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *C = D->getDeclContext(); C; C = C->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(C))
      Outermost = Namespace;
  return Outermost && llvm::is_contained({"at", "c10", "torch", "caffe2"},
                                         Outermost->getName());
}

bool Types::isTorchObject(QualType T) {
  const Kind K = kindOf(T);
  return llvm::is_contained(
             {Kind::Tensor, Kind::Module, Kind::Script, Kind::Optimizer}, K) ||
         (K == Kind::Owner && findBase(recordOf(T), Holder));
}

bool Types::involvesTorch(QualType T) {
  if (T.isNull())
    return false;
  const Type *Plain = T.getNonReferenceType().getCanonicalType().getTypePtr();
  while (Plain->isPointerType() || Plain->isArrayType())
    Plain = Plain->getPointeeOrArrayElementType();
  if (const auto *Function = dyn_cast<FunctionProtoType>(Plain))
    return involvesTorch(Function->getReturnType()) ||
           llvm::any_of(Function->param_types(),
                        [&](QualType P) { return involvesTorch(P); });
  if (const CXXRecordDecl *Record = Plain->getAsCXXRecordDecl()) {
    // A class that refers to itself gets its answer from its other members.
    const auto [It, New] = Involved.try_emplace(Record, false);
    if (!New)
      return It->second;
    const bool Answer = involvesTorch(Record);
    return Involved[Record] = Answer;
  }
  return Plain->isEnumeralType() && inTorchNamespace(Plain->getAsTagDecl());
}

bool Types::involvesTorch(const CXXRecordDecl *Record) {
  if (Files.isLibrary(Record)) {
    if (inTorchNamespace(Record))
      return true;
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    const auto Involves = [&](const TemplateArgument &A) {
      return A.getKind() == TemplateArgument::Type &&
             involvesTorch(A.getAsType());
    };
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &A) {
                          return A.getKind() == TemplateArgument::Pack
                                     ? llvm::any_of(A.pack_elements(), Involves)
                                     : Involves(A);
                        });
  }
  if (!Record->hasDefinition())
    return false;
  return llvm::any_of(
             Record->bases(),
             [&](const auto &B) { return involvesTorch(B.getType()); }) ||
         llvm::any_of(Record->fields(), [&](const auto *F) {
           return involvesTorch(F->getType());
         });
}

DType Types::elementOf(QualType T) {
  if (T.isNull())
    return DType::Unknown;
  T = T.getNonReferenceType().getCanonicalType();
  const QualType Inner =
      T->isPointerType() ? T->getPointeeType()
      : T->isArrayType() ? QualType(T->getArrayElementTypeNoTypeQual(), 0)
      : kindOf(T) == Kind::List ? typeArgument(recordOf(T), 0)
                                : QualType();
  // A table of pointers does not hold what they point to.
  if (!Inner.isNull())
    return Inner->isPointerType() ? DType::Unknown : elementOf(Inner);
  if (T->isBooleanType())
    return DType::Bool;
  if (T->isSpecificBuiltinType(BuiltinType::Float))
    return DType::Float32;
  if (T->isSpecificBuiltinType(BuiltinType::Double))
    return DType::Float64;
  if (!T->isIntegerType() || T->isEnumeralType())
    return DType::Unknown;
  switch (Context.getTypeSize(T)) {
  case 8:
    return T->isUnsignedIntegerType() ? DType::UInt8 : DType::Int8;
  case 16:
    return DType::Int16;
  case 32:
    return DType::Int32;
  default:
    return DType::Int64;
  }
}

uint32_t Types::flagsOf(QualType T) {
  if (T.isNull())
    return 0;
  const CXXRecordDecl *Record =
      recordOf(T->isPointerType() ? T->getPointeeType() : T);
  if (!Record)
    return 0;
  const auto [It, New] = Flags.try_emplace(Record);
  if (New) {
    const std::string Name = qualifiedName(Record);
    It->second = (M.has(Name, Trait::Borrows) ? ir::Borrows : 0) |
                 (M.has(Name, Trait::Reallocates) ? ir::Reallocates : 0) |
                 (Name == names::StableTensorClass ? ir::Stable : 0);
  }
  return It->second;
}

QualType Types::pointeeOf(QualType Owner) {
  const CXXRecordDecl *Record = recordOf(Owner);
  const CXXRecordDecl *Base = findBase(Record, Holder);
  return typeArgument(Base ? Base : Record, 0);
}

} // namespace torchtidy::lowering
