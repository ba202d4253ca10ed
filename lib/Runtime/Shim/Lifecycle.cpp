//===- Lifecycle.cpp - Start-up, signals, forks and exit ------------------===//

#include "Describe.h"
#include "Devices.h"
#include "Errors.h"
#include "Hooks.h"
#include "Sites.h"
#include "Snapshots.h"
#include "Trace.h"

#include <ATen/record_function.h>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <torch/version.h>
#include <unistd.h>

#if TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR < 201
#error "the libtorch-tidy runtime needs LibTorch 2.1 or newer"
#endif

namespace torchtidy::shim {
namespace {

constexpr int64_t TickMicroseconds = 250'000;
/// Snapshots by the clock are this fraction of the run apart, or a tick.
constexpr int64_t ClockSpacing = 50;
/// A peak that has grown this much is written without waiting for a snapshot.
constexpr int PeakGrowthPercent = 2;

enum class Phase : uint8_t { Running, Forked, Exiting };
std::atomic<Phase> ProcessPhase{Phase::Running};
sem_t Signalled;
std::atomic<bool> PythonIsPending{false};

/// A process whose `main` calls pthread_exit lasts until its last thread ends,
/// and that must not be the watcher. So the watcher ends with the thread that
/// started it, and the next operation starts another.
struct Watcher {
  std::atomic<bool> Wanted{true};
  std::atomic<bool> Stopping{false};
  pthread_t Thread{};
  /// Has a value on the thread that started it.
  pthread_key_t Starter{};
} TheWatcher;

/// Returns whether the signal came before the next tick.
bool waitForSignal() {
  timespec Until{};
  clock_gettime(CLOCK_REALTIME, &Until);
  Until.tv_nsec += TickMicroseconds * 1000;
  Until.tv_sec += Until.tv_nsec / 1'000'000'000;
  Until.tv_nsec %= 1'000'000'000;
  return sem_timedwait(&Signalled, &Until) == 0;
}

/// Serves signals, and keeps the trace current when no operation does: the
/// program may be blocked, or about to be killed.
void *watch(void *) {
  // A reference to a tensor that Python knows takes the interpreter's lock,
  // which is only safe on the program's own threads, and not at exit.
  bool WithCensus = !hasPython();
  int64_t NextSnapshot = 0;
  while (ProcessPhase == Phase::Running) {
    bool WasSignalled = waitForSignal();
    if (ProcessPhase != Phase::Running || TheWatcher.Stopping)
      break;
    try {
      if (WasSignalled) {
        std::string Table = describeSnapshot(
            takeSnapshot(Reason::Signal, {WithCensus, nullptr, {}}));
        say("process " + std::to_string(getpid()) + ":\n" + Table);
      } else if (cancelSnapshotRequest()) {
        takeSnapshot(Reason::Periodic, {WithCensus, nullptr, {}});
      } else if (int64_t Now = elapsedMicroseconds();
                 Now >= NextSnapshot && snapshotIsWorthwhile()) {
        NextSnapshot = Now + Now / ClockSpacing;
        requestSnapshot();
      }
      std::lock_guard<std::mutex> Lock(stateMutex());
      immortal<Tracker>().writePeaks(PeakGrowthPercent);
    } catch (const std::exception &Error) {
      say(std::string("a snapshot failed: ") + Error.what());
    }
  }
  return nullptr;
}

void stopWatcher(void *) {
  TheWatcher.Stopping = true;
  sem_post(&Signalled);
  pthread_join(TheWatcher.Thread, nullptr);
  // It may have stopped at a tick, and left the post for the next watcher.
  sem_trywait(&Signalled);
  TheWatcher.Stopping = false;
  TheWatcher.Wanted = true;
}

[[gnu::cold, gnu::noinline]] void startWatcher() {
  if (!TheWatcher.Wanted.exchange(false))
    return;
  // The program's signals must go on reaching the program's threads.
  sigset_t All;
  sigset_t Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  if (int Error = pthread_create(&TheWatcher.Thread, nullptr, watch, nullptr))
    say(std::string("no snapshots on a signal: ") + std::strerror(Error));
  else
    pthread_setspecific(TheWatcher.Starter, &TheWatcher);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

void handleSignal() {
  sem_init(&Signalled, 0, 0);
  struct sigaction Action = {};
  sigaction(SIGUSR1, nullptr, &Action);
  if (Action.sa_handler != SIG_DFL)
    return;
  Action.sa_handler = [](int) {
    int Saved = errno;
    sem_post(&Signalled);
    errno = Saved;
  };
  Action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &Action, nullptr);
}

void finish() {
  noteLeaving();
  if (ProcessPhase.exchange(Phase::Exiting) != Phase::Running)
    return;
  try {
    takeSnapshot(Reason::Exit, {!hasPython(), nullptr, {}});
  } catch (const std::exception &Error) {
    say(std::string("the last snapshot failed: ") + Error.what());
  }
  endTrace();
}

/// The main thread's thread_local objects are destroyed before any global, so
/// this still sees the program's globals, which an atexit handler does not.
struct ExitWatch {
  ~ExitWatch() {
    if (!at::hasGlobalCallbacks())
      say("warning: the program cleared LibTorch's callbacks, so its later "
          "operations were not observed");
    finish();
  }
};

void handleForks() {
  // The schedule is made on first use. A child would wait for ever for another
  // thread of its parent to finish making it.
  restartSnapshots();
  pthread_atfork(
      [] {
        lockDevicesForFork();
        stateMutex().lock();
      },
      [] {
        stateMutex().unlock();
        unlockDevicesAfterFork(/*InChild=*/false);
      },
      [] {
        // Most children call exec, so the rest waits until this one
        // runs an operation.
        ProcessPhase = Phase::Forked;
        forgetOtherThreads();
        restartSnapshots();
        pthread_setspecific(TheWatcher.Starter, nullptr);
        TheWatcher.Stopping = false;
        TheWatcher.Wanted = true;
        stateMutex().unlock();
        unlockDevicesAfterFork(/*InChild=*/true);
      });
}

[[gnu::cold, gnu::noinline]] void resumeAfterFork() {
  std::lock_guard<std::mutex> Lock(stateMutex());
  if (ProcessPhase != Phase::Forked)
    return;
  startTrace();
  restartSites();
  immortal<Tracker>().disownAfterFork();
  sem_init(&Signalled, 0, 0);
  ProcessPhase = Phase::Running;
}

__attribute__((constructor)) void start() {
  // The handler comes first, because the driver signals whoever has a trace.
  handleSignal();
  startTrace();
  pthread_key_create(&TheWatcher.Starter, stopWatcher);
  PythonIsPending = hasPython();
  handleForks();
  if (gettid() == getpid()) {
    [[maybe_unused]] static thread_local ExitWatch AtExit;
  }
  std::atexit(finish);
  watchCpuAllocator();
  installObserver();
  const char *CheckIndices = std::getenv("LIBTORCH_TIDY_CHECK_INDICES");
  if (!CheckIndices || std::strcmp(CheckIndices, "0") != 0)
    installIndexGuard();
  startWatcher();
}

} // namespace

bool processIsObserved() {
  if (ProcessPhase.load(std::memory_order_relaxed) == Phase::Forked)
    resumeAfterFork();
  if (ProcessPhase.load(std::memory_order_acquire) != Phase::Running)
    return false;
  if (TheWatcher.Wanted.load(std::memory_order_relaxed))
    startWatcher();
  if (PythonIsPending.load(std::memory_order_relaxed) && adaptToPython())
    PythonIsPending = false;
  return true;
}

} // namespace torchtidy::shim

/// For libtorch-tidy/Runtime/Memory.h. The caller frees the result.
extern "C" __attribute__((visibility("default"))) char *
libtorch_tidy_memory_table() { // NOLINT(readability-identifier-naming)
  using namespace torchtidy::shim;
  try {
    if (!processIsObserved())
      return nullptr;
    return strdup(describeSnapshot(takeSnapshot(Reason::Request)).c_str());
  } catch (const std::exception &) {
    return nullptr;
  }
}
