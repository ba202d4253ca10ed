//===- Threads.cpp - Per-thread state, and pausing other threads ----------===//

#include "Threads.h"
#include "Trace.h"

#include <algorithm>
#include <pthread.h>
#include <thread>

namespace at {
// From ATen/Parallel.h, whose inline code depends on OpenMP flags.
TORCH_API bool in_parallel_region(); // NOLINT(readability-identifier-naming)
} // namespace at

namespace torchtidy::shim {
namespace {

/// How long a snapshot waits for operations to finish. One that takes longer
/// may be waiting for a thread that the snapshot has paused.
constexpr int64_t DrainMicroseconds = 200'000;
/// How long a paused thread waits. It may hold a lock that the snapshot needs,
/// such as Python's, and the program must never hang.
constexpr int64_t PauseMicroseconds = 5'000'000;

enum class Gate : uint8_t { Open, Draining, Closed };
std::atomic<Gate> GateState{Gate::Open};

struct ThreadList {
  std::vector<ThreadState *> All;
  pthread_key_t Key{};
  ThreadList();
};

thread_local ThreadState *OwnState = nullptr;
thread_local bool OwnStateIsGone = false;

ThreadList::ThreadList() {
  // Unlike a thread_local object, a key outlasts the program's own
  // thread_local destructors, which may run operations.
  pthread_key_create(&Key, [](void *State) {
    {
      std::lock_guard<std::mutex> Lock(stateMutex());
      auto &List = immortal<ThreadList>().All;
      List.erase(std::remove(List.begin(), List.end(), State), List.end());
    }
    OwnState = nullptr;
    OwnStateIsGone = true;
    delete static_cast<ThreadState *>(State);
  });
}

bool othersAreIdle() {
  std::lock_guard<std::mutex> Lock(stateMutex());
  const auto &All = immortal<ThreadList>().All;
  return std::none_of(All.begin(), All.end(), [](const ThreadState *Thread) {
    return Thread != OwnState && Thread->Busy;
  });
}

void napBriefly() {
  std::this_thread::sleep_for(std::chrono::microseconds(20));
}

} // namespace

ThreadState *currentThread() {
  if (OwnState || OwnStateIsGone)
    return OwnState;
  OwnState = new ThreadState();
  std::lock_guard<std::mutex> Lock(stateMutex());
  immortal<ThreadList>().All.push_back(OwnState);
  pthread_setspecific(immortal<ThreadList>().Key, OwnState);
  return OwnState;
}

void ThreadState::enter() {
  if (Entered++)
    return;
  for (int64_t Deadline = 0;;) {
    // This store and load mirror those of PausedThreads, so that at least one
    // side sees the other.
    Busy = true;
    Gate State = GateState;
    // A worker must go on, or the operation that it works for never finishes.
    if (State == Gate::Open ||
        (State == Gate::Draining && at::in_parallel_region()))
      return;
    if (!Deadline)
      Deadline = elapsedMicroseconds() + PauseMicroseconds;
    if (elapsedMicroseconds() > Deadline)
      return;
    Busy = false;
    while (GateState == State && elapsedMicroseconds() <= Deadline)
      napBriefly();
  }
}

void ThreadState::leave() {
  if (--Entered == 0)
    Busy.store(false, std::memory_order_release);
}

PausedThreads::PausedThreads() {
  int64_t Start = elapsedMicroseconds();
  do {
    GateState = Gate::Draining;
    if (othersAreIdle()) {
      GateState = Gate::Closed;
      Paused = othersAreIdle();
      if (Paused)
        return;
    }
    napBriefly();
    Waited = elapsedMicroseconds() - Start;
  } while (Waited < DrainMicroseconds);
  GateState = Gate::Open;
}

PausedThreads::~PausedThreads() { GateState = Gate::Open; }

void forgetOtherThreads() {
  GateState = Gate::Open;
  immortal<ThreadList>().All.assign(OwnState ? 1 : 0, OwnState);
}

} // namespace torchtidy::shim
