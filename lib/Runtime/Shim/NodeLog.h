//===- NodeLog.h - What has happened to each graph node ---------*- C++ -*-===//
//
// A node has no room for our notes and announces no death. Its thread and
// sequence number name it, though, and they are dense, so the notes live in
// pages that are dropped when a census finds none of their nodes. Every member
// needs stateMutex().
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_NODELOG_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_NODELOG_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

namespace torchtidy::shim {

struct Site;

struct NodeId {
  uint64_t Thread = 0;
  uint64_t Sequence = 0;
};

struct NodeNote {
  /// The site that made the node, or 0.
  uint32_t SiteId = 0;
  /// The first backward pass that used the node; 0 while it is pending.
  uint32_t Pass = 0;
  /// It belongs to a result, and counts in its site's `Attached`.
  bool IsResult = false;
  bool Reached = false;
  /// A later pass used it again, so it was kept for a reason.
  bool Reused = false;
};

class NodeLog {
public:
  void noteResult(NodeId Node, Site &Where);
  void noteInner(NodeId Node, const Site &Where);
  uint32_t makerOf(NodeId Node) { return note(Node).SiteId; }
  /// `Pass` is 0 for a pass that builds a graph of its own, because the node
  /// will be needed again. Returns whether an earlier pass had used it.
  bool noteReached(NodeId Node, uint32_t Pass);

  /// Reads a live node's note, and keeps it through the next `prune`.
  NodeNote keep(NodeId Node);
  void prune();
  bool needsPruning() const { return Pages.size() > PruneAt; }
  /// After a census that could not be taken.
  void postponePruning();

private:
  static constexpr uint64_t PageSize = 64;
  /// About three megabytes.
  static constexpr size_t MinPruneAt = 4096;

  struct Page {
    std::array<NodeNote, PageSize> Notes;
    bool Used = false;
  };
  using PageKey = std::pair<uint64_t, uint64_t>;

  [[gnu::noinline]] NodeNote &note(NodeId Node);

  std::map<PageKey, Page> Pages;
  PageKey LastKey;
  Page *LastPage = nullptr;
  size_t PruneAt = MinPruneAt;
};

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_NODELOG_H
