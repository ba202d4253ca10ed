//===- Types.h - What C++ types mean to the analysis ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_TYPES_H
#define LIBTORCH_TIDY_LIB_LOWER_TYPES_H

#include "Sources.h"

namespace torchtidy::lowering {

/// The name without template arguments and inline namespaces.
std::string qualifiedName(const clang::NamedDecl *D);
/// How library.yaml spells a method, and a free or static function.
std::string plainName(const clang::FunctionDecl *F);
std::string freeName(const clang::FunctionDecl *F);

bool inTorchNamespace(const clang::Decl *D);

/// `Record` or its nearest base with this qualified name.
const clang::CXXRecordDecl *findBase(const clang::CXXRecordDecl *Record,
                                     llvm::StringRef Name);

/// The class that `T` is or refers to.
const clang::CXXRecordDecl *recordOf(clang::QualType T);

/// The `Index`th template argument of a class, if it is a type.
clang::QualType typeArgument(const clang::CXXRecordDecl *Record,
                             unsigned Index);

class Types {
public:
  Types(clang::ASTContext &Context, const Model &M, Sources &Files)
      : Context(Context), M(M), Files(Files) {}

  /// References are looked through.
  Kind kindOf(clang::QualType T);
  Kind kindOf(const clang::CXXRecordDecl *Record);

  /// Whether it has the methods that fixes append, which its base lacks.
  bool isFullTensor(clang::QualType T);

  /// Whether it is a tensor, or a list, an optional or a pointer with some.
  bool leadsToTensors(clang::QualType T);

  /// Whether it is a tensor, a module or an optimizer.
  bool isTorchObject(clang::QualType T);
  /// Whether a value of this type can hold or lead to a LibTorch object.
  bool involvesTorch(clang::QualType T);

  /// The dtype that matches a number's type, or a buffer's elements.
  DType elementOf(clang::QualType T);

  /// `ir::Borrows`, `ir::Reallocates` and `ir::Stable`, as they apply.
  uint32_t flagsOf(clang::QualType T);

  /// What a smart pointer or module holder points to.
  clang::QualType pointeeOf(clang::QualType Owner);

private:
  Kind classify(const clang::CXXRecordDecl *Record);
  bool involvesTorch(const clang::CXXRecordDecl *Record);

  clang::ASTContext &Context;
  const Model &M;
  Sources &Files;
  llvm::DenseMap<const clang::CXXRecordDecl *, Kind> Kinds;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> Involved;
  llvm::DenseMap<const clang::CXXRecordDecl *, uint32_t> Flags;
};

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_TYPES_H
