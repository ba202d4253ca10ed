//===- Declared.h - What a build file says about a source -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_DECLARED_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_DECLARED_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace torchtidy::driver {

/// Stands in a text for a part that only running the build would tell.
constexpr llvm::StringRef Undecided = "\x01";

inline bool isDecided(llvm::StringRef Text) {
  return !Text.contains(Undecided);
}

/// The texts of the headers that a build would write, by their paths.
using GeneratedFiles = std::map<std::string, std::string>;

/// One way in which a build compiles a file.
struct DeclaredFlags {
  /// For nvcc if the file is CUDA, and else for GCC.
  std::vector<std::string> Words;
  /// What relative paths start from.
  std::string Directory;
  const GeneratedFiles *Generated = nullptr;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_DECLARED_H
