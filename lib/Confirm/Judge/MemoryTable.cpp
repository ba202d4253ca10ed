//===- MemoryTable.cpp - Live tensors by the line that created them -------===//

#include "MemoryTable.h"
#include "Trace/HolderNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Fewer could be the layers of a model.
constexpr int64_t MinGrownTensors = 8;
constexpr int64_t MinStepsForRate = 3;
constexpr size_t MaxHistoryPoints = 200;

using LineKey = std::pair<std::string, std::string>;

struct Sample {
  int64_t Ops = 0;
  int64_t Steps = 0;
  int64_t Hits = 0;
  int64_t Storages = 0;
  int64_t Bytes = 0;
};

/// Growing means that the line held more and more for as long as it ran.
void judgeGrowth(ArrayRef<Sample> Samples, ArrayRef<Snapshot> Snapshots,
                 MemoryLine &Line) {
  if (Samples.empty())
    return;
  const Sample &End = Samples.back();
  // From its first tensor until it last ran.
  Samples = Samples.drop_while([](const Sample &S) { return !S.Storages; });
  while (Samples.size() > 1 && Samples.back().Hits == Samples.end()[-2].Hits)
    Samples = Samples.drop_back();
  if (Samples.size() < 2)
    return;
  const Sample &First = Samples.front();
  const Sample &Last = Samples.back();

  Sample Most;
  Sample Late; // Three quarters of the way through.
  for (const Sample &S : Samples) {
    // A buffer that is cleared is not a leak, and nor is a step's activations.
    // Early on, they may outweigh a leak from the same line.
    if (Most.Storages >= MinGrownTensors && 2 * S.Storages < Most.Storages &&
        2 * S.Hits >= First.Hits + Last.Hits)
      return;
    if (std::tie(S.Storages, S.Bytes) > std::tie(Most.Storages, Most.Bytes))
      Most = S;
    if (4 * (S.Hits - First.Hits) <= 3 * (Last.Hits - First.Hits) &&
        S.Bytes >= Late.Bytes)
      Late = S;
  }
  // One tensor that is concatenated onto grows in bytes alone.
  bool Accumulated = Last.Storages >= First.Storages + MinGrownTensors - 1 ||
                     (Last.Hits >= First.Hits + MinGrownTensors &&
                      Last.Bytes >= MinGrownTensors * First.Bytes &&
                      is_sorted(Samples, [](const Sample &A, const Sample &B) {
                        return 2 * A.Bytes < B.Bytes;
                      }));
  // A ring buffer has levelled off by then.
  bool StillRising =
      std::max(Most.Bytes, Last.Bytes) > Late.Bytes + Late.Bytes / 16;
  Line.PerStep = Last.Steps - First.Steps >= MinStepsForRate;
  // Nor is data that is loaded before training, or the graph of one pass.
  bool Lasted = Line.PerStep || (End.Ops - Last.Ops <= Last.Ops &&
                                 Snapshots.back().Steps == Last.Steps);
  if (!Accumulated || !StillRising || !Lasted)
    return;

  std::vector<Point> Points;
  for (const Sample &S : Samples)
    Points.push_back({Line.PerStep ? S.Steps : S.Hits, S.Bytes});
  Line.Growth = std::llround(medianSlope(Points));
  Line.Growing = Line.Growth > 0;
}

/// At most `MaxHistoryPoints`, the last among them.
std::vector<Reading> historyFrom(ArrayRef<Sample> Samples) {
  std::vector<Reading> History;
  size_t Stride = Samples.size() / MaxHistoryPoints + 1;
  for (size_t I = (Samples.size() - 1) % Stride; I < Samples.size();
       I += Stride)
    History.push_back({Samples[I].Ops, Samples[I].Steps, Samples[I].Bytes});
  return History;
}

/// The graph nodes at each snapshot before the exit, with `Clock`'s hits.
std::vector<Sample> nodeSamples(ArrayRef<Snapshot> Snapshots, int64_t Clock) {
  std::vector<Sample> Samples;
  Sample Now;
  for (const Snapshot &S : Snapshots) {
    for (const SiteCounts &Counts : S.Counts)
      if (Counts.Site == Clock)
        Now.Hits = Counts.Hits;
    Now = {S.Ops, S.Steps, Now.Hits, S.HasCensus ? S.Nodes : Now.Storages,
           S.HasCensus ? S.NodeBytes : Now.Bytes};
    if (S.Reason != "exit")
      Samples.push_back(Now);
  }
  return Samples;
}

} // namespace

void MemoryTable::add(const Process &P, ArrayRef<MemoryUse> Rows, const Snapshot *At, size_t Snapshots, Symbols &Names) {
  struct Entry {
    const MemoryUse *Largest = nullptr;
    MemoryUse Sum;
    std::vector<Sample> Samples;
  };
  std::vector<std::string> Places;
  Places.reserve(P.Calls.size());
  for (const Call &C : P.Calls)
    Places.push_back(C.place());
  std::map<LineKey, Entry> Entries;
  for (const MemoryUse &Row : Rows) {
    Entry &E = Entries[{Places[Row.Site], Row.Device}];
    if (!E.Largest || Row.Bytes > E.Largest->Bytes)
      E.Largest = &Row;
    E.Sum.Tensors += Row.Tensors;
    E.Sum.Storages += Row.Storages;
    E.Sum.Bytes += Row.Bytes;
  }

  // The call that holds most is the line's clock.
  std::vector<int64_t> Hits(P.Calls.size());
  const auto Known = ArrayRef(P.Data.Snapshots).take_front(Snapshots);
  for (const Snapshot &S : Known) {
    for (const SiteCounts &Counts : S.Counts)
      Hits[Counts.Site] = Counts.Hits;
    // By then the locals of main are gone.
    if (S.Reason == "exit")
      continue;
    for (auto &[Key, E] : Entries)
      E.Samples.push_back({S.Ops, S.Steps, Hits[E.Largest->Site]});
    for (const MemoryUse &Row : S.Memory)
      if (auto It = Entries.find({Places[Row.Site], Row.Device});
          It != Entries.end()) {
        It->second.Samples.back().Storages += Row.Storages;
        It->second.Samples.back().Bytes += Row.Bytes;
      }
  }

  for (const auto &[Key, E] : Entries) {
    MemoryLine New;
    const Call &C = P.Calls[E.Largest->Site];
    if (!C.Frames.empty()) {
      New.Where = C.Frames[0].Where;
      New.Function = C.Frames[0].Function;
    }
    std::tie(New.Place, New.Device) = Key;
    New.Tensors = E.Sum.Storages ? E.Sum.Storages : E.Sum.Tensors;
    New.Bytes = E.Sum.Bytes;
    New.Largest = &C;
    judgeGrowth(E.Samples, Known, New);
    LineNames Named = nameLine(P, Rows, *E.Largest, At, New.Growing, Names);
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
  const std::vector<Sample> Samples =
      nodeSamples(Known, Largest == At.Graphs.end() ? 0 : Largest->Site);
  judgeGrowth(Samples, Known, New);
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
  std::vector<Sample> Samples = nodeSamples(All, 0);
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
