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

void NodeLog::noteResult(NodeId Node, Site &Where) {
  NodeNote &Note = note(Node);
  if (Note.IsResult || Note.Reached)
    return;
  Note.IsResult = true;
  Note.SiteId = Where.Id;
  ++Where.Attached;
}

void NodeLog::noteInner(NodeId Node, const Site &Where) {
  note(Node).SiteId = Where.Id;
}

bool NodeLog::noteReached(NodeId Node, uint32_t Pass) {
  NodeNote &Note = note(Node);
  if (!Note.Reached && Note.IsResult)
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
