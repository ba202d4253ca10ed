//===- TorchBuild.h - Identify the LibTorch that a program uses -*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TORCHBUILD_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TORCHBUILD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace torchtidy::confirm {

struct TorchBuild {
  std::string Prefix; ///< Holds `include` and `lib`.
  std::string LibraryFolder;
  std::string Version;
  /// The library's build id, or a digest if it has none. Its name carries no
  /// version, and a shim for another release can load and then crash.
  std::string Identity;
  /// What code needs in order to agree with the library's layout.
  unsigned Standard = 17;
  bool UsesNewAbi = true;
  bool UsesLibcxx = false;
};

/// Describes the LibTorch under `Prefix`, or says why the runtime cannot use
/// it.
llvm::Expected<TorchBuild> inspectTorch(llvm::StringRef Prefix);

/// Returns the build whose `libtorch_cpu` a program has loaded from `Library`.
/// Its headers come from `Prefix`, or if that is empty from beside it.
llvm::Expected<TorchBuild> torchBuildFor(llvm::StringRef Library,
                                         llvm::StringRef Prefix);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TORCHBUILD_H
