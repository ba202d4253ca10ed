//===- Mentions.h - LibTorch's names in a file's text -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_MENTIONS_H
#define LIBTORCH_TIDY_PROJECT_MENTIONS_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::driver {

/// Comments and strings do not count, and inactive code does.
struct Mentions {
  /// One of LibTorch's namespaces, or a macro such as `TORCH_CHECK`.
  bool Torch = false;
  /// `Tensor`, with no namespace before it. A template, a function or a member
  /// of that name is not LibTorch's, and does not count.
  bool BareTensor = false;
  /// As in `ml::Tensor`, unless that is a well-known library's own.
  bool QualifiedTensor = false;
  /// It gives a bare `Tensor` a meaning, as `using ml::Tensor;` and
  /// `using namespace tensorflow;` do.
  bool DeclaresTensor = false;
  /// It also says what that type is, as `class Tensor` does.
  bool DefinesTensor = false;
};

/// `Text` must be followed by a null character.
Mentions mentionsIn(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_MENTIONS_H
