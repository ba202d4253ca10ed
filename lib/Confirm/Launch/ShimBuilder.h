//===- ShimBuilder.h - Compile the shim for one LibTorch --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SHIMBUILDER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SHIMBUILDER_H

#include "TorchBuild.h"

namespace torchtidy::confirm {

/// Returns the path of the shim for `Torch`, compiling it if it is not cached.
/// Several processes may call this at once.
llvm::Expected<std::string> shimFor(const TorchBuild &Torch, bool WithCuda);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SHIMBUILDER_H
