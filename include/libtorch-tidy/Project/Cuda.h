//===- Cuda.h - Parsing the host side of CUDA sources -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_CUDA_H
#define LIBTORCH_TIDY_PROJECT_CUDA_H

#include "libtorch-tidy/Project/Command.h"
#include <optional>

namespace torchtidy::driver {

/// Makes Clang do without a toolkit, whose place our stand-ins then take.
constexpr llvm::StringLiteral NoToolkitFlag = "-nogpuinc";

/// HIP counts as CUDA.
bool isCudaFile(llvm::StringRef Path);
/// A `.hip` file, or a CUDA one that is built for AMD's platform.
bool isHip(const Command &C);

/// `CUDA_HOME` or `CUDA_PATH` if one is set, else the first toolkit found.
const std::optional<std::string> &findCudaToolkit();

/// That of `--cuda-path` in its flags, else `findCudaToolkit`, else one whose
/// headers its flags name.
std::optional<std::string> cudaToolkitFor(const Command &C);

/// Whether `--cuda-path` leads to no toolkit.
bool lacksNamedToolkit(const Command &C);

/// Adds what `C` needs to parse CUDA code, or LibTorch's CUDA headers. A CUDA
/// file gets a `Problem` if it `lacksNamedToolkit`.
void applyCuda(Command &C, llvm::StringRef TorchInclude);

/// If `Path` is one of LibTorch's C shims, its `Text` with the functions that
/// need `USE_CUDA` declared. Defining that would change the user's code too.
std::optional<std::string> withCudaShim(llvm::StringRef Path,
                                        llvm::StringRef Text);

/// `Text` with each `<< <...>> >`, which only nvcc accepts, closed up. Every
/// other byte stays where it is. Nothing if there is no such launch.
std::optional<std::string> closeUpLaunches(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_CUDA_H
