//===- Unwinder.h - The frames of another process's stack -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_UNWINDER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_UNWINDER_H

#include "Expression.h"

namespace torchtidy::confirm {

struct UnwoundStack {
  std::vector<StackFrame> Frames; ///< Innermost first.
  /// Whether the last frame is the thread's first.
  bool IsWhole = false;
};

/// Follows the `.eh_frame` tables that the process has loaded.
UnwoundStack unwind(const Registers &Innermost, ProcessMemory &Memory);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_UNWINDER_H
