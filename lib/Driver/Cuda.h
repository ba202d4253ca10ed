//===- Cuda.h - Parsing the host side of CUDA sources -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_CUDA_H
#define LIBTORCH_TIDY_LIB_DRIVER_CUDA_H

#include "Command.h"
#include <optional>

namespace torchtidy::driver {

bool isCudaFile(llvm::StringRef Path);

/// `CUDA_HOME` or `CUDA_PATH` if one is set, else the first toolkit found.
const std::optional<std::string> &findCudaToolkit();

/// That of `--cuda-path` in its flags, else `findCudaToolkit`.
std::optional<std::string> cudaToolkitFor(const Command &C);

/// Adds what `C` needs to parse CUDA code, or LibTorch's CUDA headers. A CUDA
/// file gets a `Problem` if there is no toolkit.
void applyCuda(Command &C, llvm::StringRef TorchInclude);

/// `Text` with each `<< <...>> >`, which only nvcc accepts, closed up. Every
/// other byte stays where it is. Nothing if there is no such launch.
std::optional<std::string> closeUpLaunches(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_CUDA_H
