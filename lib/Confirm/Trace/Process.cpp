//===- Process.cpp - A trace in terms of the source -----------------------===//

#include "Process.h"
#include "HolderNames.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

void add(MemoryUse &To, const MemoryUse &From) {
  To.Tensors += From.Tensors;
  To.Storages += From.Storages;
  To.Bytes += From.Bytes;
}

void add(GraphUse &To, const GraphUse &From) {
  To.Tensors += From.Tensors;
  To.Spent += From.Spent;
  To.Reused += From.Reused;
  To.Pending += From.Pending;
  To.Own += From.Own;
  To.Passes += From.Passes;
  To.Leaves = std::max(To.Leaves, From.Leaves);
  To.RetainingGrad += From.RetainingGrad;
  To.SoleBytes += From.SoleBytes;
  To.NodeBytes += From.NodeBytes;
  To.SavedBytes += From.SavedBytes;
  To.TensorBytes += From.TensorBytes;
}

void add(ViewUse &To, const ViewUse &From) {
  To.Tensors += From.Tensors;
  To.Storages += From.Storages;
  To.ViewBytes += From.ViewBytes;
  To.StorageBytes += From.StorageBytes;
  To.AgeInOps = std::max(To.AgeInOps, From.AgeInOps);
  To.AgeInHits = std::max(To.AgeInHits, From.AgeInHits);
}

/// `Rename` rewrites a row's sites and returns its key. Equal keys are merged.
template <typename Row, typename Fn>
void mergeRows(std::vector<Row> &Rows, const Fn &Rename) {
  std::map<decltype(Rename(Rows[0])), size_t> Seen;
  std::vector<Row> Merged;
  for (Row &R : Rows) {
    auto [It, IsNew] = Seen.try_emplace(Rename(R), Merged.size());
    if (IsNew)
      Merged.push_back(std::move(R));
    else
      add(Merged[It->second], R);
  }
  Rows = std::move(Merged);
}

std::string keyOf(const TraceSite &Site, ArrayRef<SourceFrame> Frames) {
  std::string Key = Site.Op + (Site.InBackward ? "<" : ">");
  for (const SourceFrame &F : Frames)
    Key += F.Where.File + ':' +
           (F.Where.Line ? std::to_string(F.Where.Line) + ':' +
                               std::to_string(F.Where.Column)
                         : std::to_string(F.Address)) +
           '\n';
  return Key;
}

} // namespace

std::string Call::place() const {
  if (Frames.empty())
    return InBackward ? "the backward pass" : "library code";
  if (!Frames[0].Where.Line)
    return Frames[0].Function;
  return displayPath(Frames[0].Where.File) + ":" +
         std::to_string(Frames[0].Where.Line);
}

Process::Process(Trace Raw, Symbols &Names) : Data(std::move(Raw)), Calls(1) {
  std::map<int64_t, int64_t> CallOf{{0, 0}};
  StringMap<int64_t> ByKey;
  for (const auto &[Id, Site] : Data.Sites) {
    std::vector<SourceFrame> Frames = Names.userFrames(Data, Site);
    auto [It, IsNew] = ByKey.try_emplace(keyOf(Site, Frames), Calls.size());
    if (IsNew)
      Calls.push_back({Site.Op, Site.InBackward, std::move(Frames)});
    Call &C = Calls[CallOf[Id] = It->second];
    append_range(C.Dtypes, Site.Dtypes);
    C.Checked |= Site.Checked;
    C.Unchecked |= Site.Unchecked;
    if (!C.Rejected)
      C.Rejected = Site.Rejected;
  }
  nameHolders(*this, CallOf);

  auto RenameMemory = [&](MemoryUse &M) {
    M.Site = CallOf[M.Site];
    M.Hits = Calls[M.Site].Hits;
    return std::pair(M.Site, M.Device);
  };
  std::map<int64_t, SiteCounts> Before;
  for (Snapshot &S : Data.Snapshots) {
    for (SiteCounts &Now : S.Counts) {
      SiteCounts Old = std::exchange(Before[Now.Site], Now);
      Call &C = Calls[Now.Site = CallOf[Now.Site]];
      Now.Hits = C.Hits += Now.Hits - Old.Hits;
      Now.Attached = C.Attached += Now.Attached - Old.Attached;
      Now.Consumed = C.Consumed += Now.Consumed - Old.Consumed;
    }
    mergeRows(S.Memory, RenameMemory);
    mergeRows(S.Graphs, [&](GraphUse &G) {
      G.Site = CallOf[G.Site];
      G.Heaviest = CallOf[G.Heaviest];
      G.Hits = Calls[G.Site].Hits;
      return G.Site;
    });
    mergeRows(S.Views, [&](ViewUse &V) {
      V.Parent = CallOf[V.Parent];
      return V.Site = CallOf[V.Site];
    });
    for (SavedBytes &Row : S.Saved)
      Row.Site = CallOf[Row.Site];
    S.FailedSite = CallOf[S.FailedSite];
    if (S.FailedSite && S.Reason == "error")
      Calls[S.FailedSite].Threw = true;
  }
  for (auto &[Device, P] : Data.Peaks)
    mergeRows(P.Memory, RenameMemory);
  auto Rename = [&](auto &...Sites) { ((Sites = CallOf[Sites]), ...); };
  for (Failure &F : Data.Failures) {
    Rename(F.Site, F.Forward, F.ThrownAt);
    Calls[F.Site].FailedWith.push_back(F.Given);
    Calls[F.Site].WasFatal |= !F.Ending.empty();
  }
  for (NonFinite &N : Data.NonFinites)
    Rename(N.Site, N.Forward, N.FateSite);
  for (BadLoss &L : Data.BadLosses)
    Rename(L.Site, L.Caller);
  for (CorruptDevice &C : Data.CorruptDevices)
    for (int64_t &Site : C.RecentSites)
      Site = CallOf[Site];
}

} // namespace torchtidy::confirm
