//===- MemoryTable.cpp - Live tensors by the line that created them -------===//

#include "MemoryTable.h"
#include "Trace/HolderNames.h"
#include "Trend.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Of a line's calls, so many of the largest are tried as its clock.
constexpr size_t MaxClocks = 4;
constexpr size_t MaxHistoryPoints = 200;

using LineKey = std::pair<std::string, std::string>;

/// Times `Samples` by the hits of the call `Clock`, and returns whether they
/// then grow.
bool judgeGrowth(const Process &P, MutableArrayRef<Holding> Samples,
                 ArrayRef<Snapshot> Snapshots, int64_t Clock, bool SetsUp,
                 MemoryLine &Line) {
  if (Samples.empty())
    return false;
  int64_t Hits = 0;
  for (auto [Held, S] : zip(Samples, Snapshots)) {
    for (const SiteCounts &Counts : S.Counts)
      if (Counts.Site == Clock)
        Hits = Counts.Hits;
    Held.Hits = Hits;
    Held.Work = S.Work;
  }
  const std::optional<Trend> Found = findGrowth(
      Samples, {Snapshots.back().Steps, Snapshots.back().Work, SetsUp});
  // One backward pass makes a gradient for each parameter.
  if (!Found || (P.Calls[Clock].InBackward && !Found->PerStep))
    return false;
  Line.Growth = Found->BytesPerTick;
  Line.PerStep = Found->PerStep;
  Line.GrowthOps = Found->Ops;
  return Line.Growing = true;
}

/// At most `MaxHistoryPoints`, the last among them.
std::vector<Reading> historyFrom(ArrayRef<Holding> Samples) {
  std::vector<Reading> History;
  size_t Stride = Samples.size() / MaxHistoryPoints + 1;
  for (size_t I = (Samples.size() - 1) % Stride; I < Samples.size();
       I += Stride)
    History.push_back({Samples[I].Ops, Samples[I].Steps, Samples[I].Bytes});
  return History;
}

/// The graph nodes at each snapshot before the exit.
std::vector<Holding> nodeSamples(ArrayRef<Snapshot> Snapshots) {
  std::vector<Holding> Samples;
  Holding Now;
  for (const Snapshot &S : Snapshots) {
    Now = {S.Ops,
           S.Steps,
           0,
           0,
           S.HasCensus ? S.Nodes : Now.Storages,
           S.HasCensus ? S.NodeBytes : Now.Bytes};
    if (S.Reason != "exit")
      Samples.push_back(Now);
  }
  return Samples;
}

} // namespace

void MemoryTable::add(const Process &P, ArrayRef<MemoryUse> Rows,
                      const Snapshot *At, size_t Snapshots, Symbols &Names) {
  struct Entry {
    std::vector<const MemoryUse *> Rows; ///< The largest first.
    MemoryUse Sum;
    std::vector<Holding> Samples;
  };
  std::vector<std::string> Places;
  Places.reserve(P.Calls.size());
  for (const Call &C : P.Calls)
    Places.push_back(C.place());
  std::map<LineKey, Entry> Entries;
  for (const MemoryUse &Row : Rows) {
    Entry &E = Entries[{Places[Row.Site], Row.Device}];
    E.Rows.insert(
        partition_point(E.Rows, [&](auto *R) { return R->Bytes >= Row.Bytes; }),
        &Row);
    E.Sum.Tensors += Row.Tensors;
    E.Sum.Storages += Row.Storages;
    E.Sum.Bytes += Row.Bytes;
  }

  const auto Known = ArrayRef(P.Data.Snapshots).take_front(Snapshots);
  for (const Snapshot &S : Known) {
    // By then the locals of main are gone.
    if (S.Reason == "exit")
      continue;
    for (auto &[Key, E] : Entries)
      E.Samples.push_back({S.Ops, S.Steps});
    for (const MemoryUse &Row : S.Memory)
      if (auto It = Entries.find({Places[Row.Site], Row.Device});
          It != Entries.end()) {
        It->second.Samples.back().Storages += Row.Storages;
        It->second.Samples.back().Bytes += Row.Bytes;
      }
  }

  for (auto &[Key, E] : Entries) {
    MemoryLine New;
    // A helper may fill a data set for one caller, and leak for another.
    const MemoryUse *Main = E.Rows.front();
    for (const MemoryUse *Row : ArrayRef(E.Rows).take_front(MaxClocks))
      if (judgeGrowth(P, E.Samples, Known, Row->Site,
                      P.Calls[Main->Site].SetsUp, New)) {
        Main = Row;
        break;
      }
    const Call &C = P.Calls[Main->Site];
    if (!C.Frames.empty()) {
      New.Where = C.Frames[0].Where;
      New.Function = C.Frames[0].Function;
    }
    std::tie(New.Place, New.Device) = Key;
    New.Tensors = E.Sum.Storages ? E.Sum.Storages : E.Sum.Tensors;
    New.Bytes = E.Sum.Bytes;
    New.Largest = &C;
    LineNames Named = nameLine(P, Rows, *Main, At, New.Growing, Names);
    New.Variable = std::move(Named.Variable);
    New.Holder = std::move(Named.Holder);
    New.History = historyFrom(E.Samples);
    merge(P, std::move(New));
  }
}

void MemoryTable::addNodes(const Process &P, const Snapshot &At,
                           size_t Snapshots) {
  if (!At.Nodes)
    return;
  MemoryLine New;
  New.Place = "autograd";
  New.Device = "cpu";
  New.Variable = "(graph nodes)";
  New.Nodes = At.Nodes;
  New.Bytes = At.NodeBytes;
  const auto Largest = max_element(
      At.Graphs, [](auto &A, auto &B) { return A.NodeBytes < B.NodeBytes; });
  const auto Known = ArrayRef(P.Data.Snapshots).take_front(Snapshots);
  std::vector<Holding> Samples = nodeSamples(Known);
  if (Largest != At.Graphs.end())
    judgeGrowth(P, Samples, Known, Largest->Site, /*SetsUp=*/false, New);
  New.History = historyFrom(Samples);
  merge(P, std::move(New));
}

void MemoryTable::merge(const Process &P, MemoryLine New) {
  if (!First)
    First = &P;
  if (First != &P)
    New.History.clear();
  auto [It, IsNew] = Lines.try_emplace({New.Place, New.Device}, New);
  if (IsNew)
    return;
  MemoryLine &Line = It->second;
  // One process's name does not stand for another's tensors.
  if (New.Bytes && !New.Holder.empty() && New.Holder != Line.Holder) {
    if (Line.Variable == Line.Holder)
      Line.Variable.clear();
    Line.Holder.clear();
  }
  if (New.Growing && !Line.Growing)
    Line.PerStep = New.PerStep;
  Line.Tensors += New.Tensors;
  Line.Nodes += New.Nodes;
  Line.Bytes += New.Bytes;
  Line.Growing |= New.Growing;
  Line.Growth += New.Growth;
}

std::vector<Reading> MemoryTable::historyOf(StringRef Device) const {
  if (!First)
    return {};
  const std::vector<Snapshot> &All = First->Data.Snapshots;
  std::vector<Holding> Samples = nodeSamples(All);
  for (auto [Total, S] : zip(Samples, All)) {
    if (Device != "cpu")
      Total.Bytes = 0;
    for (const MemoryUse &Row : S.Memory)
      if (Row.Device == Device)
        Total.Bytes += Row.Bytes;
  }
  return historyFrom(Samples);
}

std::map<std::string, int64_t> MemoryTable::bytesByDevice() const {
  std::map<std::string, int64_t> Totals;
  for (const auto &[Key, Line] : Lines)
    if (Line.Bytes)
      Totals[Line.Device] += Line.Bytes;
  return Totals;
}

std::vector<MemoryLine> MemoryTable::lines() const {
  std::map<std::string, int64_t> Totals = bytesByDevice();
  auto Rank = [&](const MemoryLine &L) {
    bool Leads = L.Growing && L.Bytes * SizeableShare >= Totals[L.Device];
    return std::tuple(!Leads, -L.Bytes, StringRef(L.Where.File), L.Where.Line,
                      StringRef(L.Place), StringRef(L.Device));
  };
  std::vector<MemoryLine> Result;
  append_range(Result, make_second_range(Lines));
  sort(Result, [&](auto &A, auto &B) { return Rank(A) < Rank(B); });
  return Result;
}

} // namespace torchtidy::confirm
