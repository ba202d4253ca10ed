//===- Holders.h - Have the driver find who holds the tensors ---*- C++ -*-===//
//
// docs/memory-holders.md describes the search. Only the thread that has the
// turn for a snapshot may call these.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H

#include "libtorch-tidy/Runtime/HolderQuery.h"

#include <c10/core/Device.h>
#include <vector>

namespace c10 {
struct TensorImpl;
} // namespace c10

namespace torchtidy::shim {

struct Site;
struct SnapshotResult;
enum class Reason : uint8_t;

struct KeptTensors {
  /// The sites may be null. `LiveTensor` explains the numbers.
  void add(const c10::TensorImpl &Tensor, size_t References,
           const Site *Creator, const Site *StorageCreator, int Storage);

  std::vector<protocol::LiveTensor> Tensors;
  std::vector<c10::Device> Devices;
};

/// Whether a snapshot, taken after `Ops` operations, should have a search.
bool holderSearchIsDue(const SnapshotResult &Snapshot, Reason Why,
                       uint64_t Ops);

/// Waits for the driver, and writes its answer to the trace. Other threads must
/// be paused. Does nothing if `Kept` is empty.
void searchForHolders(const SnapshotResult &Snapshot, const KeptTensors &Kept);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_HOLDERS_H
