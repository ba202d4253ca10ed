//===- RetainedViews.cpp - Judge the views that a program keeps -----------===//
//
// Nearly every program holds a view of a dead temporary for a moment. It is a
// fault when such views pile up, or when one lasts.
//
//===----------------------------------------------------------------------===//

#include "Figures.h"
#include "Observation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

// For a report that no finding backs.
constexpr int64_t MinWasteAlone = 1 << 20;
constexpr int64_t MinRatioAlone = 4;
constexpr int64_t MinStoragesAlone = 3;
constexpr int64_t MinAgeAlone = 8;

struct History {
  ViewUse Worst;
  int64_t MostTensors = 0;
  int64_t AgeInOps = 0;
  int64_t AgeInHits = 0;
};

int64_t waste(const ViewUse &V) { return V.StorageBytes - V.ViewBytes; }

/// Whether the program went on to use much more of the storages that `Parent`
/// had made: they are room to grow into, as a vector's capacity is.
bool isFilledLater(const Process &P, int64_t Parent) {
  int64_t Storages = 0;
  int64_t Used = 0;
  int64_t UsedAtFirst = 0;
  for (const Snapshot &S : P.Data.Snapshots) {
    int64_t Now = 0;
    int64_t NowUsed = 0;
    for (const ViewUse &V : S.Views)
      if (V.Parent == Parent) {
        Now += V.Storages;
        NowUsed += V.ViewBytes;
      }
    if (Now > Storages) {
      Storages = Now;
      UsedAtFirst = NowUsed;
    }
    if (Now)
      Used = NowUsed;
  }
  return Used >= 2 * UsedAtFirst;
}

Verdict judgeAlone(const History &H, const Call &View, const Call &Parent) {
  const ViewUse &V = H.Worst;
  // Some scalar losses own a buffer the size of their input, and `resize_`
  // keeps its room. The program took no view, and the table shows the cost.
  if (Parent.isLoss() || &View == &Parent || waste(V) < MinWasteAlone ||
      V.StorageBytes < MinRatioAlone * V.ViewBytes)
    return Verdict::NotObserved;
  if (V.Storages >= MinStoragesAlone)
    return Verdict::Confirmed;
  // A tensor that is split up and used piece by piece also ends as one view.
  if (View.Hits <= 2 && H.MostTensors <= 2 && H.AgeInOps >= MinAgeAlone)
    return Verdict::Suspected;
  return Verdict::NotObserved;
}

} // namespace

void findRetainedViews(const Process &P, std::vector<Observation> &Into) {
  std::map<int64_t, History> Histories;
  for (const Snapshot &S : P.Data.Snapshots)
    for (const ViewUse &V : S.Views) {
      History &H = Histories[V.Site];
      if (!H.Worst.Storages || waste(V) > waste(H.Worst))
        H.Worst = V;
      H.MostTensors = std::max(H.MostTensors, V.Tensors);
      H.AgeInOps = std::max(H.AgeInOps, V.AgeInOps);
      H.AgeInHits = std::max(H.AgeInHits, V.AgeInHits);
    }

  for (const auto &[Site, H] : Histories) {
    const ViewUse &V = H.Worst;
    const Call &View = P.Calls[Site];
    const Call &Parent = P.Calls[V.Parent];
    // At an age of one, the operation about to run may be the copy.
    if (V.Storages == 1 && H.AgeInOps < 2)
      continue;

    Observation O{check_name::retainedView, &View};
    bool Lasts = V.Storages > 1 || H.AgeInHits > 0 || View.Hits == 1;
    O.OnFinding = Lasts ? Verdict::Confirmed : Verdict::Suspected;
    O.Alone = judgeAlone(H, View, Parent);
    const bool IsFilled = isFilledLater(P, V.Parent);
    if (IsFilled) {
      O.OnFinding = Verdict::Suspected;
      O.Alone = Verdict::NotObserved;
    }
    O.Involved = {&Parent};
    O.Bytes = waste(V);
    O.Message = "{0} keeps a large storage alive through a small view";
    int64_t EachView = V.ViewBytes / V.Storages;
    int64_t EachStorage = V.StorageBytes / V.Storages;
    O.Evidence = formatv("a view of {0} kept a storage of {1} alive",
                         formatBytes(EachView), formatBytes(EachStorage));
    if (V.Storages > 1)
      O.Evidence += formatv(
          "; {0} such storages at once held {1} for {2} in use", V.Storages,
          formatBytes(V.StorageBytes), formatBytes(V.ViewBytes));
    if (IsFilled)
      O.Evidence += ", but more of it came into use later";
    else if (!Lasts)
      O.Evidence += ", but was gone before the next was made";
    O.Figures = json::Object{
        {"view_bytes", EachView},    {"storage_bytes", EachStorage},
        {"tensors", V.Tensors},      {"storages", V.Storages},
        {"used_bytes", V.ViewBytes}, {"bytes", V.StorageBytes}};
    if (!Parent.Frames.empty() && Parent.place() != View.place())
      O.Notes.push_back(
          {Parent.Frames[0].Where, "the storage is created here"});
    Into.push_back(std::move(O));
  }
}

} // namespace torchtidy::confirm
