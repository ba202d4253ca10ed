//===- Process.cpp - A trace in terms of the source -----------------------===//

#include "Process.h"
#include "HolderNames.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/DenseMap.h"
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

std::string keyOf(bool InBackward, ArrayRef<SourceFrame> Frames) {
  std::string Key = InBackward ? "<" : ">";
  for (const SourceFrame &F : Frames)
    Key += F.Where.File + ':' +
           (F.Where.Line ? std::to_string(F.Where.Line) + ':' +
                               std::to_string(F.Where.Column)
                         : std::to_string(F.Address)) +
           '\n';
  return Key;
}

bool allocatesOrCopies(StringRef Op) {
  Op.consume_front("aten::");
  Op.consume_back("_like");
  return is_contained<StringRef>({"empty", "empty_strided", "zeros", "ones",
                                  "full", "set_", "clone", "to"},
                                 Op);
}

/// Whether the user's line called the operator, by its inline wrapper.
bool isDirect(ArrayRef<Position> Headers) {
  const StringRef File = Headers.empty() ? "" : StringRef(Headers.back().File);
  return File.contains("/include/ATen/") ||
         File.ends_with("/variable_factories.h");
}

/// An `nn::Sequential` runs one operator many times, and the user's line runs
/// once. It calls its first layer from a line of its own, so the first of its
/// operations counts the executions for them all.
class Sequences {
public:
  /// Call in the order in which the sites first ran.
  void add(int64_t SiteId, int64_t Call, StringRef Op, StringRef Line,
           ArrayRef<Position> Headers) {
    std::string Route;
    for (const Position &P : Headers)
      if (StringRef(P.File).ends_with("/container/sequential.h"))
        Route += std::to_string(P.Line) + ' ';
    if (Route.empty())
      return;
    Route += Op;
    Sequence &S = ByLine.try_emplace(Line, Sequence{Route}).first->second;
    ByCall[Call] = &S;
    if (Route == S.FirstRoute)
      ByFirstSite[SiteId] = &S;
  }

  void count(int64_t SiteId, int64_t NewHits) {
    if (Sequence *S = ByFirstSite.lookup(SiteId))
      S->Executions += NewHits;
  }

  bool isFirst(int64_t SiteId) const { return ByFirstSite.contains(SiteId); }

  /// Nothing for a call that is in none.
  std::optional<int64_t> executionsOf(int64_t Call) const {
    const Sequence *S = ByCall.lookup(Call);
    return S ? std::optional(S->Executions) : std::nullopt;
  }

private:
  struct Sequence {
    std::string FirstRoute;
    int64_t Executions = 0;
  };
  StringMap<Sequence> ByLine;
  DenseMap<int64_t, Sequence *> ByCall, ByFirstSite;
};

} // namespace

bool Call::isConversion() const {
  return StringRef(Op).ends_with("_as") ||
         is_contained<StringRef>({"aten::to", "aten::copy_", "aten::set_data",
                                  "aten::_has_compatible_shallow_copy_type"},
                                 Op);
}

bool Call::combinesTensors() const {
  // Dtypes are recorded for the calls that are given several tensors.
  return !Dtypes.empty() && !isConversion() && !StringRef(Op).ends_with("_");
}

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
  Sequences Layered;
  for (const auto &[Id, Site] : Data.Sites) {
    std::vector<SourceFrame> Frames = Names.userFrames(Data, Site);
    const std::string Line = keyOf(Site.InBackward, Frames);
    auto [It, IsNew] = ByKey.try_emplace(Site.Op + Line, Calls.size());
    if (IsNew)
      Calls.push_back({Site.Op, Site.InBackward, std::move(Frames)});
    Call &C = Calls[CallOf[Id] = It->second];
    if (const auto Headers = Names.headerLines(Data, Site)) {
      C.SetsUp = allocatesOrCopies(Site.Op) && !isDirect(*Headers);
      Layered.add(Id, It->second, Site.Op, Line, *Headers);
    }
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
  int64_t Work = 0;
  for (Snapshot &S : Data.Snapshots) {
    for (SiteCounts &Now : S.Counts) {
      SiteCounts Old = std::exchange(Before[Now.Site], Now);
      Layered.count(Now.Site, Now.Hits - Old.Hits);
      Call &C = Calls[Now.Site = CallOf[Now.Site]];
      Work += C.combinesTensors() ? Now.Hits - Old.Hits : 0;
      Now.Hits = C.Hits += Now.Hits - Old.Hits;
      Now.Attached = C.Attached += Now.Attached - Old.Attached;
      Now.Consumed = C.Consumed += Now.Consumed - Old.Consumed;
    }
    for (SiteCounts &Now : S.Counts)
      if (const auto Executions = Layered.executionsOf(Now.Site))
        Now.Hits = Calls[Now.Site].Hits = *Executions;
    S.Work = Work;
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
  // A layer's count is not the line's.
  auto DropLayersCount = [&](Incident &I) {
    if (Layered.executionsOf(CallOf[I.Site]) && !Layered.isFirst(I.Site))
      I.Hit = 0;
  };
  for_each(Data.Failures, DropLayersCount);
  for_each(Data.NonFinites, DropLayersCount);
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
