//===- NodeLog.cpp - What has happened to each graph node -----------------===//

#include "NodeLog.h"
#include "Sites.h"

namespace torchtidy::shim {

NodeNote &NodeLog::note(NodeId Node) {
  PageKey Key{Node.Thread, Node.Sequence / PageSize};
  if (!LastPage || Key != LastKey) {
    LastPage = &Pages[Key];
    LastKey = Key;
  }
  return LastPage->Notes[Node.Sequence % PageSize];
}

void NodeLog::noteCreated(NodeId Node, Site &Where) {
  NodeNote &Note = note(Node);
  if (Note.SiteId || Note.Reached)
    return;
  Note.SiteId = Where.Id;
  ++Where.Attached;
}

bool NodeLog::noteReached(NodeId Node, uint32_t Pass) {
  NodeNote &Note = note(Node);
  if (!Note.Reached && Note.SiteId)
    ++siteById(Note.SiteId)->Consumed;
  Note.Reached = true;
  Note.Reused = Note.Pass != 0;
  if (!Note.Pass)
    Note.Pass = Pass;
  return Note.Reused;
}

NodeNote NodeLog::keep(NodeId Node) {
  NodeNote Note = note(Node);
  LastPage->Used = true;
  return Note;
}

void NodeLog::prune() {
  for (auto It = Pages.begin(); It != Pages.end();)
    It =
        std::exchange(It->second.Used, false) ? std::next(It) : Pages.erase(It);
  LastPage = nullptr;
  postponePruning();
}

void NodeLog::postponePruning() { PruneAt = 2 * Pages.size() + MinPruneAt; }

} // namespace torchtidy::shim
