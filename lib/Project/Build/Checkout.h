//===- Checkout.h - The files that a build file may look at -----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CHECKOUT_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CHECKOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

/// A build file or template, without a byte-order mark or carriage returns.
/// Empty if it cannot be read, or is too large to be one.
std::string readBuildFile(const llvm::Twine &Path);

/// Remembers what it has seen, since a build file is read many times.
class Checkout {
public:
  explicit Checkout(std::string Root) : Root(std::move(Root)) {}

  /// The paths below the root that match an absolute pattern, sorted. A part
  /// that is `**` matches any number of folders.
  const std::vector<std::string> &glob(llvm::StringRef Pattern);
  /// With its links resolved, so that a file has one name.
  const std::string &resolve(llvm::StringRef Path);

  const std::string Root;

private:
  void match(const std::string &Dir, llvm::ArrayRef<llvm::StringRef> Parts,
             std::vector<std::string> &Found);

  llvm::StringMap<std::vector<std::string>> Matches;
  llvm::StringMap<std::string> RealPaths;
  /// How many more entries of folders may be looked at.
  int64_t Allowance = 2'000'000;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CHECKOUT_H
