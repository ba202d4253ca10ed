//===- TensorWords.h - Telling tensor code by its words ---------*- C++ -*-===//
//
// Code that was not parsed has no types, so names have to do.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_TENSORWORDS_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_TENSORWORDS_H

#include "ProjectText.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::driver {

enum class Sign : uint8_t {
  None,
  /// It names a class, function or variable that the project declares with a
  /// tensor, though something else may have that name. Or it launches a kernel.
  Weak,
  /// It names LibTorch, or an alias or macro that does.
  Strong,
};

/// What a declaration has directly in each arm, and under null in none.
using SignsByArm = llvm::SmallMapVector<const Arm *, Sign, 2>;

class TensorWords {
public:
  explicit TensorWords(llvm::ArrayRef<const FileText *> Files);

  /// Only the arms with a sign are there. Device code and `#if 0` have none.
  SignsByArm signsOf(const TextDeclaration &D, const FileText &File) const;
  /// Whether `Directive` defines a macro with a strong sign.
  bool definesTensorCode(llvm::ArrayRef<TextToken> Directive,
                         const FileText &File) const;
  /// Such code is never analysed.
  bool runsOnlyOnDevice(llvm::ArrayRef<TextToken> Head) const;

private:
  Sign signAt(llvm::ArrayRef<TextToken> Tokens, size_t I, const FileText &File,
              const llvm::StringSet<> *Own) const;
  Sign signOf(llvm::ArrayRef<TextToken> Tokens, const FileText &File) const;
  void learnOfTensor(const FileText &File);
  bool learnMacros(const FileText &File);
  bool learn(const TextDeclaration &D, const FileText &File);

  llvm::StringSet<> Namespaces{"torch", "at", "c10"};
  llvm::StringSet<> Strong, Weak;
  /// By class.
  llvm::StringMap<llvm::StringSet<>> Members;
  llvm::StringSet<> OnDevice{"__global__", "__device__"}, OnHost{"__host__"};
  /// Some `Tensor` in the project is not LibTorch's.
  bool HasOtherTensor = false;
  llvm::DenseSet<const FileText *> NameTorch;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_TENSORWORDS_H
