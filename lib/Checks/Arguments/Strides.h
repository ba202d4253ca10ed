//===- Strides.h - Which dimensions a view can merge ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_STRIDES_H
#define LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_STRIDES_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// Follows the order in memory of the dimensions of transposed tensors and of
/// slices.
void followStrides(Watch &W);

/// Where `T` got strides under which it surely has no view of sizes `To`.
Site preventsView(const Machine &X, const Tensor &T, const Dims &To);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_ARGUMENTS_STRIDES_H
