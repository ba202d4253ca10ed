//===- Snapshots.cpp - When to look, and writing what was seen ------------===//
//
// The locals of `main` are gone before any exit handler runs, and a killed
// process runs none, so the story has to be written as the run goes. Snapshots
// are spaced geometrically: a run of any length writes a few hundred, and the
// last is within a few percent of its end.
//
//===----------------------------------------------------------------------===//

#include "Snapshots.h"
#include "Census.h"
#include "Devices.h"
#include "Losses.h"
#include "NodeLog.h"
#include "Sites.h"
#include "Trace.h"

#include <ctime>
#include <fstream>
#include <thread>
#include <unistd.h>

namespace torchtidy::shim {
namespace {

/// A site asks for a snapshot each time that its hits grow by one part in this.
constexpr uint64_t TriggerSpacing = 32;
/// How long a snapshot that was asked for waits for one that is in progress.
constexpr int64_t TurnMicroseconds = 5'000'000;

/// How long this thread's snapshots have waited for other threads to pause.
thread_local int64_t WaitedMicroseconds = 0;

/// The clock that snapshots are charged by. It stands still while other
/// processes have the processor, so their load costs a run no snapshots.
int64_t chargedMicroseconds() {
  timespec Used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return Used.tv_sec * 1'000'000 + Used.tv_nsec / 1000 + WaitedMicroseconds;
}

/// A share of the run's time. The allowance lets a short run have every
/// snapshot that it asks for, so that its figures repeat.
struct TimeBudget {
  int64_t AllowanceMicroseconds;
  int64_t Percent;
  std::atomic<int64_t> Spent{0};

  bool affords(int64_t Cost) const {
    return Spent + Cost <=
           AllowanceMicroseconds + elapsedMicroseconds() * Percent / 100;
  }
};

struct Schedule {
  std::atomic<bool> Taking{false};
  std::atomic<bool> Requested{false};
  std::atomic<uint64_t> Count{0};
  /// Those that a site took. One by the clock must not take a loop's turn.
  std::atomic<uint64_t> BySites{0};
  std::atomic<uint64_t> OpsAtLast{0};
  std::atomic<int64_t> LastCost{0};
  // Separate, so that a model with thousands of sites cannot starve its loop.
  TimeBudget Loops{400'000, 8};
  TimeBudget NewSites{100'000, 1};
};

/// The right to take a snapshot. Not a mutex, so that a fork can reset it.
class Turn {
public:
  explicit Turn(bool Wait) {
    int64_t Deadline = elapsedMicroseconds() + (Wait ? TurnMicroseconds : 0);
    while (!(Mine = !immortal<Schedule>().Taking.exchange(true)) &&
           elapsedMicroseconds() < Deadline)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  ~Turn() {
    if (Mine)
      immortal<Schedule>().Taking = false;
  }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  explicit operator bool() const { return Mine; }
  /// Lets no snapshot follow this one.
  void keepForever() { Mine = false; }

private:
  bool Mine = false;
};

const char *reasonName(Reason Why) {
  switch (Why) {
  case Reason::Periodic:
    return "periodic";
  case Reason::Signal:
    return "signal";
  case Reason::Request:
    return "request";
  case Reason::OutOfMemory:
    return "out-of-memory";
  case Reason::Error:
    return "error";
  case Reason::SecondBackward:
    return "second-backward";
  case Reason::Exit:
    return "exit";
  }
  return "";
}

/// 0 if the system does not say.
int64_t residentBytes() {
  int64_t Mapped = 0;
  int64_t Resident = 0;
  std::ifstream("/proc/self/statm") >> Mapped >> Resident;
  return Resident * sysconf(_SC_PAGESIZE);
}

void writeCensus(Record &R, const Census &C) {
  R.field("nodes", C.AllGraphs.Nodes)
      .field("node_bytes", C.AllGraphs.NodeBytes);
  R.array("saved", [&] {
    for (const auto &[Site, Bytes] : C.AllGraphs.SavedBytes)
      R.tuple(Site, Bytes);
  });
  R.array("graphs", [&] {
    for (const HeldGraphs &G : C.Graphs)
      R.object([&] {
        R.field("site", G.Root->Id)
            .field("tensors", G.Tensors)
            .field("spent", G.SpentNodes)
            .field("reused", G.ReusedNodes)
            .field("pending", G.PendingNodes)
            .field("own", G.OwnNodes)
            .field("passes", G.Passes)
            .field("leaves", G.Leaves)
            .field("retaining_grad", G.RetainingGrad)
            .field("sole_bytes", G.SoleBytes)
            .field("node_bytes", G.NodeBytes)
            .field("saved_bytes", G.SavedBytes)
            .field("tensor_bytes", G.TensorBytes)
            .field("heaviest", G.HeaviestSiteId);
      });
  });
  R.array("views", [&] {
    for (const HeldViews &V : C.Views)
      R.object([&] {
        R.field("site", V.View->Id)
            .field("parent", V.Parent->Id)
            .field("tensors", V.Tensors)
            .field("storages", V.Storages)
            .field("view_bytes", V.ViewBytes)
            .field("storage_bytes", V.StorageBytes)
            .field("age_in_ops", V.AgeInOps)
            .field("age_in_hits", V.AgeInHits);
      });
  });
}

/// Adds everything that needs no reference to a tensor, and returns the
/// devices in use.
std::vector<c10::Device> writeTotals(Record &R, Reason Why,
                                     SnapshotResult &Result) {
  const ThreadState *Thread = currentThread();
  std::lock_guard<std::mutex> Lock(stateMutex());
  Tracker &T = immortal<Tracker>();
  collectLosses();
  T.sweep();
  T.writePeaks(/*Percent=*/0);
  immortal<Schedule>().OpsAtLast = T.Ops;
  Result.Id = ++immortal<Schedule>().Count;
  Result.Rows = T.rows();
  R.field("id", Result.Id)
      .field("reason", reasonName(Why))
      .field("microseconds", elapsedMicroseconds())
      .field("resident", residentBytes())
      .field("ops", T.Ops)
      .field("steps", T.Steps)
      .field("finished_steps", finishedSteps(Thread));
  writeSiteCounts(R);
  writeRows(R, Result.Rows);
  std::vector<c10::Device> Devices;
  Devices.reserve(T.Devices.size());
  for (const DeviceUsage &D : T.Devices)
    Devices.push_back(D.Device);
  return Devices;
}

[[gnu::cold, gnu::noinline]] void takePeriodic(TimeBudget &Budget) {
  Schedule &S = immortal<Schedule>();
  int64_t Start = chargedMicroseconds();
  if (!takeSnapshot(Reason::Periodic).Id)
    return;
  Budget.Spent += S.LastCost = chargedMicroseconds() - Start;
}

} // namespace

SnapshotResult takeSnapshot(Reason Why, const SnapshotOptions &Options) {
  SnapshotResult Result;
  Turn MyTurn(/*Wait=*/Why != Reason::Periodic);
  if (!MyTurn)
    return Result;

  Record R("snapshot");
  std::vector<c10::Device> Devices;
  if (Options.WithCensus) {
    PausedThreads Paused;
    WaitedMicroseconds += Paused.waitedMicroseconds();
    Devices = writeTotals(R, Why, Result);
    if (Paused) {
      Census Found = takeCensus(
          holderSearchIsDue(Result, Why, immortal<Schedule>().OpsAtLast));
      writeCensus(R, Found);
      searchForHolders(Result, Found.Kept);
    }
  } else {
    Devices = writeTotals(R, Why, Result);
  }
  // At exit a backend may already have been torn down.
  if (Why != Reason::Exit)
    writeAllocatorTotals(R, Devices);
  if (Options.Where)
    R.field("site", Options.Where->Id);
  if (Options.Failed.Bytes >= 0)
    R.field("device", Options.Failed.Device.str())
        .field("requested", Options.Failed.Bytes);
  R.write();
  if (Why == Reason::Exit)
    MyTurn.keepForever();
  return Result;
}

void considerSnapshot(Site &Where, uint64_t Hit) {
  Schedule &S = immortal<Schedule>();
  if (S.Requested.load(std::memory_order_relaxed) && cancelSnapshotRequest())
    takePeriodic(S.Loops);
  if (Hit < Where.NextTrigger.load(std::memory_order_relaxed))
    return;
  Where.NextTrigger = Hit + std::max<uint64_t>(1, Hit / TriggerSpacing);
  // Every site in a loop gets here in the same iteration. Only one that has
  // seen no snapshot since its last turn takes one, so a single site leads and
  // the snapshots fall at the same point of each iteration.
  // The first two hits always do, to see what a site's first result outlives.
  bool IsNew = Hit <= 2;
  TimeBudget &Budget = IsNew ? S.NewSites : S.Loops;
  if ((IsNew || Where.SnapshotsSeen == S.BySites) &&
      Budget.affords(S.LastCost)) {
    takePeriodic(Budget);
    ++S.BySites;
  }
  Where.SnapshotsSeen = S.BySites.load();
}

void requestSnapshot() { immortal<Schedule>().Requested = true; }

bool cancelSnapshotRequest() {
  return immortal<Schedule>().Requested.exchange(false);
}

bool snapshotIsWorthwhile() {
  Schedule &S = immortal<Schedule>();
  std::lock_guard<std::mutex> Lock(stateMutex());
  return immortal<Tracker>().Ops != S.OpsAtLast && S.Loops.affords(S.LastCost);
}

void pruneNodeLog() {
  Turn MyTurn(/*Wait=*/false);
  if (!MyTurn)
    return;
  PausedThreads Paused;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    immortal<Tracker>().sweep();
    immortal<NodeLog>().postponePruning();
  }
  if (Paused)
    takeCensus();
}

void restartSnapshots() {
  Schedule &S = immortal<Schedule>();
  S.Taking = S.Requested = false;
  S.Count = S.BySites = S.OpsAtLast = 0;
  S.LastCost = S.Loops.Spent = S.NewSites.Spent = 0;
}

} // namespace torchtidy::shim
