//===- Torch.h - Finding LibTorch -------------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_TORCH_H
#define LIBTORCH_TIDY_PROJECT_TORCH_H

#include "libtorch-tidy/Project/Command.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"

namespace torchtidy::driver {

/// PyTorch's extension builder defines it, so that `torch/torch.h` includes
/// `torch/extension.h`.
constexpr llvm::StringLiteral ExtensionMacro = "TORCH_API_INCLUDE_EXTENSION_H";

struct TorchInstall {
  /// The folder that holds `ATen` and `torch`.
  std::string Include;
  llvm::VersionTuple Version;
  /// How it was found, such as "--torch".
  std::string Source;

  /// Then the user has none, and the version is only assumed.
  bool isBundled() const;
  /// Makes `C` use this LibTorch and no other.
  void applyTo(Command &C) const;
  unsigned languageStandard() const {
    return Version >= llvm::VersionTuple(2, 10) ? 20 : 17;
  }
};

/// The LibTorch at or around `Prefix`: a zip, a wheel, a conda or Python
/// environment, a system prefix, or the value of `Torch_DIR`.
std::optional<TorchInstall> torchAt(llvm::StringRef Prefix,
                                    llvm::StringRef Source);

/// The LibTorch that a command's include folders name.
std::optional<TorchInstall> torchIn(const Command &C);

/// Tries CMake caches and a vendored copy, the environment, Python, the
/// system and the bundled headers, in that order. The error says what to do.
llvm::Expected<TorchInstall> findTorch(llvm::ArrayRef<std::string> BuildDirs,
                                       llvm::ArrayRef<std::string> Vendored);

/// What Python prints for `Code`, or nothing.
std::string askPython(llvm::StringRef Code);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_TORCH_H
