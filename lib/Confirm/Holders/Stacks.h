//===- Stacks.h - The stacks of a process's threads -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_STACKS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_STACKS_H

#include "Unwinder.h"

#include <set>

namespace torchtidy::confirm {

struct ThreadStack : UnwoundStack {
  /// What its thread-local variables are found from, or 0.
  uint64_t ThreadPointer = 0;
  /// OpenMP's workers spin between operations, and hold nothing then.
  bool IsSpinningWorker = false;
};

struct Stacks {
  /// The main thread is first. One that is running has no frames.
  std::vector<ThreadStack> Threads;
  int64_t WaitedMicroseconds = 0;

  bool areWhole() const;
};

bool isOpenMpRuntime(const Mapping &Code);

/// Reads the stack of the thread that asks, and of those that are blocked in
/// the kernel. None is stopped or signalled, since that makes system calls
/// fail. `Restless` has the threads that ran throughout the last call; they are
/// not waited for.
Stacks readStacks(const protocol::HolderQuery &Query, ProcessMemory &Memory,
                  std::set<int> &Restless);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_STACKS_H
