//===- Census.h - What the program's tensors keep alive ---------*- C++ -*-===//
//
// A tensor is *held by the program* if it has more references than LibTorch's
// own account for: views' bases, gradients, and what graph nodes have saved.
// The census starts from those and reports facts. Whether they amount to a
// fault is decided later, from the whole trace.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_CENSUS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_CENSUS_H

#include "Holders.h"

#include <cstdint>
#include <map>
#include <vector>

namespace torchtidy::shim {

struct Site;

/// The graphs behind the held tensors that one site made or last wrote.
struct HeldGraphs {
  const Site *Root = nullptr;
  int64_t Tensors = 0;
  int64_t SpentNodes = 0;  ///< Already used by a backward pass.
  int64_t ReusedNodes = 0; ///< Used by more than one.
  int64_t PendingNodes = 0;
  /// Nodes that no site with an older held tensor reaches.
  int64_t OwnNodes = 0;
  /// How many different backward passes the spent nodes belong to.
  int64_t Passes = 0;
  /// The leaves that the graphs lead to and the program holds: parameters.
  int64_t Leaves = 0;
  /// The held tensors that have asked to keep their gradients.
  int64_t RetainingGrad = 0;
  /// Of the next two, what no other site's tensors keep.
  int64_t SoleBytes = 0;
  int64_t NodeBytes = 0;
  int64_t SavedBytes = 0;  ///< Storages that only graphs keep alive.
  int64_t TensorBytes = 0; ///< Storages of the held tensors themselves.
  /// The site of the pending node that saves most. If its nodes are ever
  /// differentiated, the graph was kept for a reason.
  uint32_t HeaviestSiteId = 0;
};

/// Held tensors from one site that use little of their storages, when nothing
/// else uses the rest.
struct HeldViews {
  const Site *View = nullptr;
  const Site *Parent = nullptr; ///< Where the storages were made.
  int64_t Tensors = 0;
  int64_t Storages = 0;
  int64_t ViewBytes = 0;
  int64_t StorageBytes = 0;
  /// The age of the oldest, in operations and in later hits of its own site.
  uint64_t AgeInOps = 0;
  uint64_t AgeInHits = 0;
};

/// Everything that graphs keep, each node and storage counted once.
struct GraphTotals {
  int64_t Nodes = 0;
  int64_t NodeBytes = 0;
  /// The storages that only graphs keep, by the id of the site that made them.
  std::map<uint32_t, int64_t> SavedBytes;
};

struct Census {
  GraphTotals AllGraphs;
  std::vector<HeldGraphs> Graphs;
  std::vector<HeldViews> Views;
  /// Every live tensor, for a search for holders. Empty unless asked for.
  KeptTensors Kept;
};

/// Other threads must be paused, and stateMutex() not held.
Census takeCensus(bool WithKept = false);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_CENSUS_H
