//===- IndexRules.h - The values that each operator accepts -----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_INDEXRULES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_INDEXRULES_H

#include "BadValues.h"

#include <ATen/core/ivalue.h>
#include <vector>

namespace torchtidy::shim {

using Requirements = c10::SmallVector<Requirement, 2>;

/// Lists what a call requires of its arguments, which are all dense tensors
/// with values. A call that is wrong in another way is LibTorch's to judge.
using IndexRule = void (*)(c10::ArrayRef<c10::IValue> Args, Requirements &Into);

struct GuardedOperators {
  IndexRule Rule;
  std::vector<const char *> Names; ///< Such as `gather.out`.
};

std::vector<GuardedOperators> guardedOperators();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_INDEXRULES_H
