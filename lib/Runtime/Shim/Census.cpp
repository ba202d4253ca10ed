//===- Census.cpp - What the program's tensors keep alive -----------------===//

#include "Census.h"
#include "NodeContents.h"
#include "NodeLog.h"
#include "Sites.h"
#include "Trace.h"
#include "Tracker.h"

#include <c10/util/flat_hash_map.h>
#include <map>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/variable.h>

namespace torchtidy::shim {
namespace {

using torch::autograd::AutogradMeta;
using torch::autograd::DifferentiableViewMeta;
using torch::autograd::Node;
using StrongTensor =
    c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

/// Below a page, a view wastes less than its own header costs.
constexpr int64_t MinViewWaste = 4096;
constexpr int NoIndex = -1;

/// The heap as plain arrays, so that it can be walked once for each site.
class HeapModel {
public:
  HeapModel();
  GraphTotals totals() const;
  std::vector<HeldGraphs> graphs();
  std::vector<HeldViews> views();
  KeptTensors kept() const;

private:
  struct TensorEntry {
    StrongTensor Tensor;
    const Site *Creator = nullptr; ///< Null if no operation returned it.
    const Site *Writer = nullptr;
    uint64_t BornAtOp = 0;
    uint64_t BornAtHit = 0;
    size_t InternalUses = 0;
    int Storage = NoIndex;
    int GradFn = NoIndex;
    int Base = NoIndex;
    int Grad = NoIndex;
    bool RetainsGrad = false;
    bool Held = false;
  };
  struct StorageEntry {
    const Site *Creator = nullptr;
    int64_t Bytes = 0;
    int64_t UsedBytes = 0;
    /// References other than those of the tensors in the model.
    int64_t UnknownUses = 0;
    bool Held = false;
    bool Saved = false;
    int Visit = NoIndex;
    bool Shared = false; ///< More than one walk has met it.
  };
  struct NodeEntry {
    Node *Function = nullptr;
    NodeId Id;
    NodeNote Note;
    size_t Bytes = 0;
    /// Ranges of `Links`: the next nodes, then the tensors kept.
    size_t FirstEdge = 0, FirstTensor = 0, End = 0;
    bool IsAccumulator = false;
    int Visit = NoIndex;
    bool Shared = false;
  };

  void addTracked();
  int tensorIndex(c10::TensorImpl *Tensor);
  int nodeIndex(Node *Function);
  int useTensor(c10::TensorImpl *Tensor);
  void expandTensor(size_t Index);
  void expandNode(size_t Index);
  void findHeld();
  int64_t visitStorage(int Tensor, int Visit, bool Held);
  void walk(const std::vector<int> &Roots, int Visit, HeldGraphs &Into);

  std::vector<TensorEntry> Tensors;
  std::vector<StorageEntry> Storages;
  std::vector<NodeEntry> Nodes;
  std::vector<int> Links;
  ska::flat_hash_map<const void *, int> TensorAt, StorageAt, NodeAt;
  /// Owning every root keeps the whole graph alive while it is read.
  std::vector<decltype(AutogradMeta::grad_fn_)> OwnedRoots;
  NodeContents Scratch;
  uint64_t Ops = 0;
};

/// Elements that differ only along an expanded dimension are the same memory.
int64_t bytesInUse(const c10::TensorImpl &Tensor) {
  auto Bytes = static_cast<int64_t>(Tensor.itemsize());
  for (int64_t D = 0; D < Tensor.dim(); ++D)
    if (Tensor.strides()[D] != 0 || Tensor.sizes()[D] == 0)
      Bytes *= Tensor.sizes()[D];
  return Bytes;
}

HeapModel::HeapModel() {
  addTracked();
  for (size_t T = 0, N = 0; T < Tensors.size() || N < Nodes.size();) {
    if (T < Tensors.size())
      expandTensor(T++);
    else
      expandNode(N++);
  }
  findHeld();

  std::lock_guard<std::mutex> Lock(stateMutex());
  NodeLog &Log = immortal<NodeLog>();
  for (NodeEntry &N : Nodes)
    if (!N.IsAccumulator)
      N.Note = Log.keep(N.Id);
  Log.prune();
}

void HeapModel::addTracked() {
  std::vector<TrackedTensor> Tracked;
  std::unordered_map<const c10::TensorImpl *, TrackedWrite> Writes;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    const Tracker &T = immortal<Tracker>();
    Tracked = T.Tensors;
    Writes = T.Writes;
    Ops = T.Ops;
    StorageAt.reserve(T.Storages.size());
    for (const TrackedStorage &S : T.Storages) {
      StorageAt[S.Storage._unsafe_get_target()] =
          static_cast<int>(Storages.size());
      StorageEntry &Entry = Storages.emplace_back();
      Entry.Creator = S.Owner ? S.Owner->Row.Creator : nullptr;
      Entry.Bytes = S.Bytes;
      Entry.UnknownUses = static_cast<int64_t>(S.Storage.use_count());
    }
  }
  TensorAt.reserve(Tracked.size());
  for (const TrackedTensor &T : Tracked) {
    // Not under the mutex: a strong reference may need Python's lock.
    StrongTensor Strong = T.Tensor.lock();
    if (!Strong)
      continue;
    auto Write = Writes.find(Strong.get());
    TensorAt[Strong.get()] = static_cast<int>(Tensors.size());
    TensorEntry &Entry = Tensors.emplace_back();
    Entry.Tensor = std::move(Strong);
    Entry.Creator = T.Owner ? T.Owner->Row.Creator : nullptr;
    Entry.Writer = Write == Writes.end() ? Entry.Creator : Write->second.Writer;
    Entry.BornAtOp = T.BornAtOp;
    Entry.BornAtHit = T.BornAtHit;
  }
}

int HeapModel::tensorIndex(c10::TensorImpl *Tensor) {
  auto [It, IsNew] = TensorAt.emplace(Tensor, static_cast<int>(Tensors.size()));
  if (IsNew)
    Tensors.emplace_back().Tensor =
        StrongTensor::unsafe_reclaim_from_nonowning(Tensor);
  return It->second;
}

int HeapModel::useTensor(c10::TensorImpl *Tensor) {
  int Index = tensorIndex(Tensor);
  ++Tensors[Index].InternalUses;
  return Index;
}

int HeapModel::nodeIndex(Node *Function) {
  auto [It, IsNew] = NodeAt.emplace(Function, static_cast<int>(Nodes.size()));
  if (IsNew)
    Nodes.emplace_back().Function = Function;
  return It->second;
}

void HeapModel::expandTensor(size_t Index) {
  c10::TensorImpl &Tensor = *Tensors[Index].Tensor;
  auto Storage = StorageAt.find(Tensor.unsafe_storage().unsafeGetStorageImpl());
  if (Storage != StorageAt.end()) {
    Tensors[Index].Storage = Storage->second;
    --Storages[Storage->second].UnknownUses;
  }
  auto *Meta = static_cast<AutogradMeta *>(Tensor.autograd_meta());
  if (!Meta)
    return;

  Tensors[Index].RetainsGrad = Meta->retains_grad_;

  // A view replaces its node lazily, outside any operation, under this lock.
  if (std::unique_lock<std::mutex> Lock{Meta->mutex_, std::try_to_lock})
    if (Meta->grad_fn_)
      Tensors[Index].GradFn =
          nodeIndex(OwnedRoots.emplace_back(Meta->grad_fn_).get());

  // zero_grad also runs outside operations, so this pointer is not followed.
  auto Grad = TensorAt.find(Meta->grad_.unsafeGetTensorImpl());
  if (Grad != TensorAt.end()) {
    Tensors[Index].Grad = Grad->second;
    ++Tensors[Grad->second].InternalUses;
  }

  if (!Meta->is_view_)
    return;
  auto &View = static_cast<DifferentiableViewMeta &>(*Meta);
  if (View.has_bw_view()) {
    int Base = useTensor(View.get_backward_view().base_.unsafeGetTensorImpl());
    Tensors[Index].Base = Base;
  }
  if (View.has_fw_view() && !View.shared_view_info())
    useTensor(View.get_forward_view().base_.unsafeGetTensorImpl());
}

void HeapModel::expandNode(size_t Index) {
  Node &Function = *Nodes[Index].Function;
  Scratch.Bytes = 0;
  Scratch.Saved.clear();
  Scratch.Leaf = nullptr;
  readNode(Function, Scratch);

  size_t FirstEdge = Links.size();
  for (const auto &Edge : Function.next_edges())
    if (Edge.function)
      Links.push_back(nodeIndex(Edge.function.get()));
  size_t FirstTensor = Links.size();
  for (c10::TensorImpl *Saved : Scratch.Saved)
    Links.push_back(useTensor(Saved));
  if (Scratch.Leaf)
    Links.push_back(useTensor(Scratch.Leaf));

  NodeEntry &Entry = Nodes[Index];
  Entry.Id = {Function.thread_id(), Function.sequence_nr()};
  Entry.Bytes = Scratch.Bytes;
  Entry.IsAccumulator = Scratch.Leaf != nullptr;
  Entry.FirstEdge = FirstEdge;
  Entry.FirstTensor = FirstTensor;
  Entry.End = Links.size();
}

void HeapModel::findHeld() {
  // One reference is the model's own.
  for (TensorEntry &T : Tensors)
    T.Held = T.Tensor.use_count() > T.InternalUses + 1;
  for (const TensorEntry &T : Tensors)
    if (T.Held && T.Grad != NoIndex)
      Tensors[T.Grad].Held = true;

  for (const TensorEntry &T : Tensors) {
    if (!T.Held || T.Storage == NoIndex)
      continue;
    StorageEntry &S = Storages[T.Storage];
    S.Held = true;
    bool Plain = !T.Tensor->is_nested() && !T.Tensor->is_python_dispatch() &&
                 T.Tensor->layout() == c10::kStrided;
    S.UsedBytes += Plain ? bytesInUse(*T.Tensor) : S.Bytes;
  }
  for (const NodeEntry &N : Nodes)
    for (size_t L = N.FirstTensor; L < N.End && !N.IsAccumulator; ++L)
      if (int Storage = Tensors[Links[L]].Storage; Storage != NoIndex)
        Storages[Storage].Saved = true;
}

/// Returns the bytes of a tensor's storage the first time that a walk meets
/// it, provided that the program does or does not hold it as `Held` says.
int64_t HeapModel::visitStorage(int Tensor, int Visit, bool Held) {
  if (Tensor == NoIndex || Tensors[Tensor].Storage == NoIndex)
    return 0;
  StorageEntry &S = Storages[Tensors[Tensor].Storage];
  if (S.Held != Held || S.Visit == Visit)
    return 0;
  S.Shared = std::exchange(S.Visit, Visit) != NoIndex;
  return S.Bytes;
}

void HeapModel::walk(const std::vector<int> &Roots, int Visit,
                     HeldGraphs &Into) {
  std::vector<int> Work;
  auto Push = [&](int Index) {
    if (Index == NoIndex || Nodes[Index].Visit == Visit)
      return;
    Into.OwnNodes +=
        Nodes[Index].Visit == NoIndex && !Nodes[Index].IsAccumulator;
    Nodes[Index].Shared = std::exchange(Nodes[Index].Visit, Visit) != NoIndex;
    Work.push_back(Index);
  };
  for (int Root : Roots) {
    Into.TensorBytes += visitStorage(Root, Visit, /*Held=*/true);
    Into.RetainingGrad += Tensors[Root].RetainsGrad;
    Push(Tensors[Root].GradFn);
    if (int Base = Tensors[Root].Base; Base != NoIndex)
      Push(Tensors[Base].GradFn);
  }

  ska::flat_hash_set<uint32_t> Passes;
  int64_t Heaviest = -1;
  while (!Work.empty()) {
    const NodeEntry &N = Nodes[Work.back()];
    Work.pop_back();
    for (size_t L = N.FirstEdge; L < N.FirstTensor; ++L)
      Push(Links[L]);
    int64_t Saved = 0;
    for (size_t L = N.FirstTensor; L < N.End; ++L)
      Saved += visitStorage(Links[L], Visit, /*Held=*/false) +
               visitStorage(Tensors[Links[L]].Grad, Visit, /*Held=*/false);
    Into.SavedBytes += Saved;
    if (N.IsAccumulator) {
      Into.Leaves += Tensors[Links[N.FirstTensor]].Held;
      continue;
    }
    Into.NodeBytes += static_cast<int64_t>(N.Bytes);
    if (N.Note.Pass) {
      ++Into.SpentNodes;
      Into.ReusedNodes += N.Note.Reused;
      Passes.insert(N.Note.Pass);
      continue;
    }
    ++Into.PendingNodes;
    if (N.Note.SiteId && Saved >= Heaviest) {
      Heaviest = Saved;
      Into.HeaviestSiteId = N.Note.SiteId;
    }
  }
  Into.Passes = static_cast<int64_t>(Passes.size());
}

GraphTotals HeapModel::totals() const {
  GraphTotals All;
  for (const NodeEntry &N : Nodes)
    if (!N.IsAccumulator) {
      ++All.Nodes;
      All.NodeBytes += static_cast<int64_t>(N.Bytes);
    }
  for (const StorageEntry &S : Storages)
    if (S.Saved && !S.Held && S.Creator)
      All.SavedBytes[S.Creator->Id] += S.Bytes;
  return All;
}

std::vector<HeldGraphs> HeapModel::graphs() {
  std::vector<HeldGraphs> Result;
  std::vector<std::vector<int>> Roots;
  ska::flat_hash_map<const Site *, size_t> Group;
  for (size_t I = 0; I < Tensors.size(); ++I) {
    const TensorEntry &T = Tensors[I];
    bool Attached = T.GradFn != NoIndex ||
                    (T.Base != NoIndex && Tensors[T.Base].GradFn != NoIndex);
    if (!T.Held || !T.Writer || !Attached)
      continue;
    auto [It, IsNew] = Group.emplace(T.Writer, Result.size());
    if (IsNew) {
      Result.emplace_back().Root = T.Writer;
      Roots.emplace_back();
    }
    ++Result[It->second].Tensors;
    Roots[It->second].push_back(static_cast<int>(I));
  }
  for (size_t I = 0; I < Result.size(); ++I)
    walk(Roots[I], static_cast<int>(I), Result[I]);
  for (const NodeEntry &N : Nodes)
    if (N.Visit != NoIndex && !N.Shared && !N.IsAccumulator)
      Result[N.Visit].SoleBytes += static_cast<int64_t>(N.Bytes);
  for (const StorageEntry &S : Storages)
    if (S.Visit != NoIndex && !S.Shared && !S.Held)
      Result[S.Visit].SoleBytes += S.Bytes;
  return Result;
}

std::vector<HeldViews> HeapModel::views() {
  std::map<std::pair<uint32_t, uint32_t>, HeldViews> Groups;
  ska::flat_hash_set<uint64_t> Counted;
  for (const TensorEntry &T : Tensors) {
    if (!T.Held || !T.Creator || T.Storage == NoIndex)
      continue;
    const StorageEntry &S = Storages[T.Storage];
    // A storage that a graph has saved, or that something unseen shares, would
    // stay alive without the view.
    if (!S.Creator || S.Saved || S.UnknownUses > 0 ||
        S.Bytes - S.UsedBytes < std::max(MinViewWaste, S.UsedBytes))
      continue;
    HeldViews &Group = Groups[{T.Creator->Id, S.Creator->Id}];
    Group.View = T.Creator;
    Group.Parent = S.Creator;
    ++Group.Tensors;
    Group.ViewBytes += bytesInUse(*T.Tensor);
    Group.AgeInOps = std::max(Group.AgeInOps, Ops - T.BornAtOp);
    Group.AgeInHits = std::max(Group.AgeInHits, T.Creator->Hits - T.BornAtHit);
    if (Counted.insert(uint64_t(T.Creator->Id) << 32 | T.Storage).second) {
      ++Group.Storages;
      Group.StorageBytes += S.Bytes;
    }
  }
  std::vector<HeldViews> Result;
  Result.reserve(Groups.size());
  for (const auto &Group : Groups)
    Result.push_back(Group.second);
  return Result;
}

KeptTensors HeapModel::kept() const {
  KeptTensors Kept;
  Kept.Tensors.reserve(Tensors.size());
  for (const TensorEntry &T : Tensors) {
    const StorageEntry *S =
        T.Storage == NoIndex ? nullptr : &Storages[T.Storage];
    // One reference is the model's own.
    Kept.add(*T.Tensor, T.Tensor.use_count() - T.InternalUses - 1, T.Creator,
             S ? S->Creator : nullptr, T.Storage);
    Kept.Tensors.back().HasUnseenAliases = S && S->UnknownUses > 0;
  }

  std::vector<bool> Reached(Nodes.size());
  std::vector<int> Work;
  auto Push = [&](int Node) {
    if (Node != NoIndex && !Reached[Node]) {
      Reached[Node] = true;
      Work.push_back(Node);
    }
  };
  for (int Root = 0; Root < static_cast<int>(Tensors.size()); ++Root) {
    const TensorEntry &T = Tensors[Root];
    if (T.Grad != NoIndex)
      Kept.Tensors[T.Grad].GradientOf = Root;
    if (!T.Held)
      continue;
    Push(T.GradFn);
    Push(T.Base == NoIndex ? NoIndex : Tensors[T.Base].GradFn);
    while (!Work.empty()) {
      const NodeEntry &N = Nodes[Work.back()];
      Work.pop_back();
      for (size_t L = N.FirstEdge; L < N.FirstTensor; ++L)
        Push(Links[L]);
      for (size_t L = N.FirstTensor; L < N.End; ++L)
        if (Kept.Tensors[Links[L]].InGraphOf == NoIndex)
          Kept.Tensors[Links[L]].InGraphOf = Root;
    }
  }
  return Kept;
}

} // namespace

Census takeCensus(bool WithKept) {
  HeapModel Heap;
  return {Heap.totals(), Heap.graphs(), Heap.views(),
          WithKept ? Heap.kept() : KeptTensors()};
}

} // namespace torchtidy::shim
