//===- Snapshots.h - When to look, and writing what was seen ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_SNAPSHOTS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_SNAPSHOTS_H

#include "Tracker.h"

namespace torchtidy::shim {

enum class Reason : uint8_t {
  Periodic,
  Signal,
  Request,
  OutOfMemory,
  Error,
  /// A backward pass failed at a node that an earlier one had used.
  SecondBackward,
  Exit
};

struct SnapshotResult {
  /// 0 if another snapshot was in the way for too long.
  uint64_t Id = 0;
  std::vector<MemoryRow> Rows;
};

struct SnapshotOptions {
  /// Whether this thread may take references to tensors.
  bool WithCensus = true;
  /// The operation that failed, and the allocation that made it fail.
  const Site *Where = nullptr;
  FailedAllocation Failed;
};

SnapshotResult takeSnapshot(Reason Why, const SnapshotOptions &Options = {});

/// Takes a periodic snapshot if one is due before hit `Hit` of `Where`.
void considerSnapshot(Site &Where, uint64_t Hit);

/// Asks that the next operation on any thread take a periodic snapshot.
void requestSnapshot();
/// Withdraws that request, and returns whether it was still open.
bool cancelSnapshotRequest();
/// Whether operations have run since the last snapshot, and another would keep
/// within the time allowed for them.
bool snapshotIsWorthwhile();

/// Lets a census drop the notes on dead graph nodes.
[[gnu::cold, gnu::noinline]] void pruneNodeLog();

void restartSnapshots();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_SNAPSHOTS_H
