//===- Indices.h - The indices that a call is given -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_INDICES_H
#define LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_INDICES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// A tensor of indices into `Extent` things.
struct IndexArgument {
  const Call &By;
  llvm::StringRef Operation;
  const IndexRule &Rule;
  Value Indices;
  Size Extent;
  Site ExtentFrom;
  /// A loss's label for "no class".
  std::optional<int64_t> Ignored;

  const Tensor &tensor() const { return tensorOf(Indices); }
  /// Whether LibTorch takes indices of this dtype here.
  bool hasRightType(const Machine &X) const;
};

/// Tells of each such tensor whose dtype is certain.
void onIndices(Watch &W, std::function<void(const IndexArgument &)> Observer);

/// Where `T` was allocated, if that is known.
inline Site originOf(const Tensor &T) {
  return T.storage() ? T.storage()->At : Site();
}

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_INDICES_H
