//===- Nvcc.h - nvcc's command line -----------------------------*- C++ -*-===//
//
// Clang has no table of nvcc's options, so this has one.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_NVCC_H
#define LIBTORCH_TIDY_LIB_PROJECT_NVCC_H

#include "libtorch-tidy/Project/BuildMachine.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

/// What nvcc tells the compiler that preprocesses the host's code.
struct NvccFlags {
  /// From `-Xcompiler`, in that compiler's own syntax. They come first.
  std::vector<std::string> ForHost;
  /// The rest, in GCC's syntax.
  std::vector<std::string> Translated;
  /// The macros that flags such as `--extended-lambda` define.
  std::vector<std::string> Implied;
};

/// Whether `Word` is a flag that nvcc takes, and GCC and Clang do not.
bool isOnlyForNvcc(llvm::StringRef Word);

/// Options files are read as those of `C`.
NvccFlags readNvccFlags(llvm::ArrayRef<std::string> Words, Command &C,
                        const BuildMachine &Machine);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_NVCC_H
