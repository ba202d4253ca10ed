//===- Threads.h - Per-thread state, and pausing other threads --*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_THREADS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_THREADS_H

#include "Arguments.h"
#include "Mute.h"
#include "StackCache.h"

#include <atomic>
#include <c10/core/Device.h>
#include <c10/core/StorageImpl.h>
#include <c10/core/impl/LocalDispatchKeySet.h>
#include <vector>

namespace torchtidy::shim {

using WeakStorage = c10::weak_intrusive_ptr<c10::StorageImpl>;

struct FailedAllocation {
  c10::Device Device{c10::kCPU};
  int64_t Bytes = -1; ///< Negative if none has failed.
};

struct ThreadState {
  StackCache Stacks;
  /// The outermost operation in progress, and how many are nested in all.
  Site *Current = nullptr;
  int Depth = 0;
  int BackwardDepth = 0;
  int ExceptionsAtStart = 0;
  /// These go with `Current`.
  const at::RecordFunction *Call = nullptr;
  bool RecordsGraph = false;
  Mute Inner;
  /// The sequence numbers of the first graph node that no site has been given,
  /// and of the first that `Current` may make.
  uint64_t NextNode = 0;
  uint64_t FirstOwnNode = 0;
  /// The outermost script that this thread last entered.
  std::shared_ptr<std::atomic<bool>> InScript;
  uint64_t ScriptCall = 0;
  /// Of the backward node in progress: where it was made, whether it stores a
  /// leaf's gradient, and whether an earlier pass had used it.
  const Site *Forward = nullptr;
  /// LibTorch's record of it, which lies on the stack.
  const at::RecordFunction *Node = nullptr;
  bool InAccumulator = false;
  bool NodeWasSpent = false;
  /// Its last operation threw.
  bool HasFailed = false;
  /// Set while the shim itself calls LibTorch.
  bool InShim = false;
  /// Set under an operation whose indices have been checked.
  bool IndicesChecked = false;
  /// Storages made by the operations nested in `Current`.
  std::vector<WeakStorage> NestedStorages;
  FailedAllocation Failed;

  /// Bracket anything that may change a tensor or a graph. `enter` waits, for
  /// a bounded time, while another thread holds a `PausedThreads`.
  void enter();
  void leave();
  int Entered = 0;
  std::atomic<bool> Busy{false};

  /// Of `Current`. It is last because it is large, and seldom all used.
  Arguments Given;
};

/// The calling thread's state, or null once the thread has begun to exit.
ThreadState *currentThread();

/// While one exists, the operations on its thread are the shim's own. They are
/// not observed, record no graph and pass by the program's modes.
class OwnOperations {
public:
  explicit OwnOperations(ThreadState &Thread)
      : Thread(Thread), Before(std::exchange(Thread.InShim, true)) {}
  ~OwnOperations() { Thread.InShim = Before; }
  OwnOperations(const OwnOperations &) = delete;
  OwnOperations &operator=(const OwnOperations &) = delete;

private:
  ThreadState &Thread;
  bool Before;
  c10::impl::ExcludeDispatchKeyGuard Plain{
      c10::autograd_dispatch_keyset_with_ADInplaceOrView | c10::python_ks |
      c10::DispatchKeySet(c10::DispatchKey::Tracer)};
};

/// Keeps every other thread between operations for its lifetime, if they all
/// get there soon. Only one may exist at a time.
class PausedThreads {
public:
  PausedThreads();
  ~PausedThreads();
  PausedThreads(const PausedThreads &) = delete;
  PausedThreads &operator=(const PausedThreads &) = delete;

  explicit operator bool() const { return Paused; }
  /// Zero if no other thread was inside an operation.
  int64_t waitedMicroseconds() const { return Waited; }

private:
  bool Paused = false;
  int64_t Waited = 0;
};

/// In the child of a fork, forgets the threads that did not come along.
void forgetOtherThreads();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_THREADS_H
