//===- CompilerCall.h - Finding the compiler in a command ---------*- C++
//-*-===//
//
// A build may wrap its compiler in launchers (`ccache`, `env -u X`, `cmake -E
// env`) or in a shell's script (`sh -c "cd src && g++ ..."`). There is no end
// to launchers, so it is the compiler that is recognised: by its name, or else
// by its flags.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_COMPILERCALL_H
#define LIBTORCH_TIDY_LIB_PROJECT_COMPILERCALL_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

/// Whose flags a compiler takes.
enum class Dialect : uint8_t { Gnu, Msvc, Nvcc };

struct CompilerCall {
  Dialect Compiler = Dialect::Gnu;
  std::vector<std::string> Flags;
  /// The arguments of each `cd` that comes before it.
  std::vector<std::string> Folders;
  /// A word such as `$FLAGS`, whose value only the build's shell knew.
  std::string Unexpanded;
};

/// Nothing if no part of the command looks like a compiler's.
std::optional<CompilerCall> findCompilerCall(llvm::ArrayRef<std::string> Words,
                                             bool OnWindows);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_COMPILERCALL_H
