//===- Sites.h - Where operations are called from ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_SITES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_SITES_H

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace torchtidy::shim {

class Record;
struct Usage;

constexpr size_t CacheLine = 64;

/// An executable or shared library.
struct Module {
  int Id = 0;
  std::string Path;
  std::string BuildId;
  uintptr_t Bias = 0;
  uintptr_t Begin = 0;
  uintptr_t End = 0;
  /// LibTorch, the C and C++ runtimes, Python and the shim itself.
  bool IsLibrary = false;
};

/// A return address, as it appears in its module's file.
struct Frame {
  const Module *In;
  uintptr_t Address;
};

/// One operator called through one stack of the user's functions. Sites are
/// never freed.
struct alignas(CacheLine) Site {
  // Each operation reads these, and they share one cache line.
  std::string Op;
  std::atomic<uint64_t> Hits{0};
  /// The hit at which this site next considers a snapshot.
  std::atomic<uint64_t> NextTrigger{1};
  Usage *Usages = nullptr; ///< Guarded by stateMutex().
  uint32_t Id = 0;
  bool IsInPlace = false;
  bool IsLoss = false;
  bool MaySeedBackward = false;
  /// An operation inside it has made a storage that is not its result's.
  std::atomic<bool> KeepsInnerResults{false};

  std::vector<Frame> Frames; ///< Innermost first.
  bool InBackward = false;
  /// A filter of the combinations of argument types written to the trace.
  std::atomic<uint64_t> Dtypes{0};
  /// How often an error here has been written to the trace.
  std::atomic<uint64_t> Errors{0};
  std::atomic<bool> RejectedIndex{false};
  /// The form of the arguments when it was last watched making a graph.
  std::atomic<uint64_t> WatchedForm{0};
  std::atomic<uint64_t> LastScriptCall{0};
  /// Whether the guard has checked its indices, and whether it ever could not.
  std::atomic<bool> Checked{false};
  std::atomic<bool> Unchecked{false};
  /// The number of snapshots that there were when it last considered one.
  std::atomic<uint64_t> SnapshotsSeen{0};

  // Guarded by stateMutex().
  uint64_t Attached = 0; ///< Results that came with a graph node.
  uint64_t Consumed = 0; ///< Those whose node a backward pass has reached.
  uint64_t WrittenTotal = 0;
  bool MadeBadLoss = false;
};

/// Returns the module that holds the code at `Address`, if any. Needs
/// stateMutex().
const Module *moduleAt(uintptr_t Address);

/// Returns the site for `Op` under a stack of return addresses, and writes it
/// to the trace if it is new.
[[gnu::cold, gnu::noinline]] Site &
internSite(const char *Op, const std::vector<uintptr_t> &Stack,
           bool InBackward);

/// Records whether the guard could read the indices of a call.
void noteIndexCheck(Site &Where, bool Checked);

// These need stateMutex().
Site *siteById(uint32_t Id);
/// Adds the counters that have changed since the last call.
void writeSiteCounts(Record &Into);
/// Starts the counters again and writes every site to a new trace.
void restartSites();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_SITES_H
