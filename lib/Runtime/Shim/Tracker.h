//===- Tracker.h - The live tensors and storages ----------------*- C++ -*-===//
//
// Weak references keep no data alive and can be tested without touching a
// tensor, so everything here is safe while other threads run. Every member
// needs stateMutex().
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_TRACKER_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_TRACKER_H

#include "Threads.h"

#include <ATen/core/TensorBase.h>
#include <deque>
#include <unordered_map>

namespace torchtidy::shim {

class Record;

using WeakTensor =
    c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

struct MemoryRow {
  const Site *Creator = nullptr;
  c10::Device Device{c10::kCPU};
  int64_t Tensors = 0;
  int64_t Storages = 0;
  int64_t Bytes = 0;
};

struct DeviceUsage {
  c10::Device Device{c10::kCPU};
  /// Counts storages that have died since the last poll, so is an upper bound.
  int64_t Bytes = 0;
  int64_t PeakBytes = 0;
  int64_t WrittenPeakBytes = 0;
  uint64_t PeakOp = 0;
  uint64_t PeakStep = 0;
  std::vector<MemoryRow> PeakRows;
};

/// What one site has alive on one device.
struct Usage {
  MemoryRow Row;
  DeviceUsage *Total = nullptr;
  Usage *Next = nullptr;
};

struct TrackedTensor {
  WeakTensor Tensor;
  /// Null for a tensor inherited through fork, which its parent reports.
  Usage *Owner;
  uint64_t BornAtOp;
  uint64_t BornAtHit;
};

struct TrackedStorage {
  WeakStorage Storage;
  Usage *Owner;
  int64_t Bytes;
};

/// The last in-place operation that attached a tensor to a graph.
struct TrackedWrite {
  WeakTensor Tensor;
  const Site *Writer;
};

/// Whether nothing has taken a weak reference to the storage yet. That saves a
/// table lookup for every result of every operation.
bool isUntracked(c10::StorageImpl *Storage);
WeakStorage weakReference(c10::StorageImpl *Storage);
/// False for borrowed buffers, and for meta tensors, whose bytes do not exist.
bool ownsMemory(const c10::StorageImpl &Storage);

class Tracker {
public:
  /// Tracks a result of an operation at `Where`, and returns whether it is new.
  bool addTensor(const at::TensorBase &Tensor, Site &Where);
  /// The caller keeps the storage alive for the call.
  void addStorage(WeakStorage Storage, Site &Where);
  [[gnu::noinline]] void addWrite(const at::TensorBase &Tensor, Site &Where);
  /// Drops every weak reference to a tensor. Its storage is still tracked.
  void release(const c10::TensorImpl *Tensor);

  /// Ends an operation: now and then forgets the dead, and looks for a peak.
  void finishOperation();
  /// Brings every count up to date.
  [[gnu::noinline]] void sweep();

  std::vector<MemoryRow> rows() const;
  /// Writes each peak that has grown by over `Percent` since it was written,
  /// and returns whether there was one.
  bool writePeaks(int Percent);
  void disownAfterFork();

  std::vector<TrackedTensor> Tensors; ///< Oldest first.
  std::vector<TrackedStorage> Storages;
  std::unordered_map<const c10::TensorImpl *, TrackedWrite> Writes;
  std::deque<DeviceUsage> Devices;
  uint64_t Ops = 0;
  uint64_t Steps = 0; ///< Backward passes that have started.
  uint64_t FailedSteps = 0;

private:
  Usage &usage(Site &Where, c10::Device Device);
  void sweepStorages(size_t From);
  void sweepTensors(size_t From);
  [[gnu::noinline]] void poll();

  std::deque<Usage> Usages;
  /// Entries before these have survived a sweep.
  size_t OldTensors = 0;
  size_t OldStorages = 0;
  size_t SweepAt = 0;
  /// In units of one entry visited.
  uint64_t Credit = 0;
  uint64_t AllowanceSpent = 0;
  uint64_t PollsSincePeak = 0;
};

void writeRows(Record &Into, const std::vector<MemoryRow> &Rows);

/// The backward passes that ran to their end before what `Thread`, if any, is
/// doing.
uint64_t finishedSteps(const ThreadState *Thread);
/// Adds those as `steps`. In a backward pass it adds the `node`, its `forward`
/// site, and whether it has called the program's `own_code`.
void writeMoment(Record &Into, const ThreadState &Thread);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_TRACKER_H
