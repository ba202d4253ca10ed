//===- UnitLowering.h - State shared by a unit's functions ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_UNITLOWERING_H
#define LIBTORCH_TIDY_LIB_LOWER_UNITLOWERING_H

#include "Recovery/Words.h"
#include "Tests.h"
#include "Types.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::lowering {

class UnitLowering {
public:
  UnitLowering(clang::ASTContext &Context, const Model &M, Lowered &Out,
               const ParseRecord &Parsed)
      : Context(Context), M(M), IR(*Out.Unit), Files(Context, Out),
        TypeOf(Context, M, Files), Text(Context, Files, Parsed),
        Testing(Context, M), Parsed(Parsed) {}

  void run();

  /// The key of a function, class or global, which is queued for lowering.
  llvm::StringRef require(const clang::NamedDecl *D);
  llvm::StringRef keyOf(const clang::NamedDecl *D);
  /// The function that stands for a class's implicit default constructor.
  llvm::StringRef requireDefaults(const clang::CXXRecordDecl *Record);

  /// Whether a call to `F` could matter to the analysis.
  bool matters(const clang::FunctionDecl *F);
  /// The declaration with this qualified name, or null.
  const clang::NamedDecl *find(llvm::StringRef Name) const;
  bool hasErrors(const clang::FunctionDecl *F);
  /// Whether anything in the unit failed to compile, or to be included.
  bool hasErrors() const;
  llvm::SmallVector<clang::SourceLocation> errorsIn(Stretch Within) const;

  ir::Node *attribute(llvm::StringRef Key, llvm::StringRef Value);
  /// The flags that say where and how `D` is declared.
  uint32_t flagsOf(const clang::NamedDecl *D);

  clang::ASTContext &Context;
  const Model &M;
  ir::Unit &IR;
  Sources Files;
  Types TypeOf;
  Words Text;
  Tests Testing;
  /// For a lambda, what only its text shows it to capture. Null is `this`.
  llvm::DenseMap<const clang::CXXRecordDecl *,
                 std::vector<std::pair<const clang::ValueDecl *,
                                       clang::LambdaCaptureKind>>>
      CapturedByName;

private:
  void collect(const clang::Decl *D);
  bool usesTorch(const clang::FunctionDecl *F);
  bool mayCallCuda(const clang::FunctionDecl *F);
  bool mayHaveLostTorch(const clang::FunctionDecl *F);
  void lowerFunction(const clang::FunctionDecl *F);
  void lowerClass(const clang::CXXRecordDecl *Record);
  void skip(const clang::FunctionDecl *F, llvm::StringRef Why, bool InPart);
  void lowerQueued();

  const ParseRecord &Parsed;
  size_t NextQueued = 0;
  /// The user's templated functions, and those that have an instance lowered.
  std::vector<const clang::FunctionDecl *> Patterns;
  llvm::DenseSet<const clang::Decl *> Instantiated;
  /// The functions that have unknown code in them.
  llvm::DenseSet<const clang::Decl *> Recovered;
  std::vector<const clang::NamedDecl *> Queue;
  llvm::DenseSet<const clang::Decl *> Queued;
  llvm::DenseMap<const clang::Decl *, llvm::StringRef> Keys;
  llvm::StringSet<> UsedKeys;
  llvm::DenseMap<const clang::FunctionDecl *, bool> TorchUsers;
  llvm::DenseMap<const clang::FunctionDecl *, bool> CudaCallers;
  std::vector<ir::Node *> Declarations;
};

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_UNITLOWERING_H
