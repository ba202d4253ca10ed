//===- Mentions.h - LibTorch's names in a file's text -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_MENTIONS_H
#define LIBTORCH_TIDY_LIB_DRIVER_MENTIONS_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::driver {

/// Comments and strings do not count, and inactive code does.
struct Mentions {
  /// One of LibTorch's namespaces, or a macro such as `TORCH_CHECK`.
  bool Torch = false;
  /// `Tensor`, with no namespace before it.
  bool UsesTensor = false;
  /// As in `class Tensor`, `using Tensor =` or `using other::Tensor;`.
  bool DeclaresTensor = false;
};

/// `Text` must be followed by a null character.
Mentions mentionsIn(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_MENTIONS_H
