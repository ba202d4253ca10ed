//===- Json.cpp - A run's report, for tools -------------------------------===//

#include "libtorch-tidy/Report/Json.h"
#include "Render.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Enough for a chart; a history is most of a row's size.
constexpr size_t RowsWithHistory = 10;

void addHistory(ArrayRef<Reading> Readings, json::Object &Into) {
  json::Array History;
  json::Array Steps;
  for (const Reading &R : Readings) {
    History.push_back(json::Array{R.Ops, R.Bytes});
    Steps.push_back(R.Steps);
  }
  Into["history"] = std::move(History);
  Into["history_steps"] = std::move(Steps);
}

void addAllocator(const AllocatorTotals &A, json::Object &Into) {
  Into["allocated_bytes"] = A.Allocated;
  Into["reserved_bytes"] = A.Reserved;
}

json::Array tableToJSON(const MemoryTable &Table, bool WithHistory = false) {
  json::Array Rows;
  for (const MemoryLine &L : Table.lines()) {
    json::Object Row{{"file", jsonText(L.Where.File)},
                     {"line", L.Where.Line},
                     {"function", jsonText(L.Function)},
                     {"variable", jsonText(L.Variable)},
                     {"holder", jsonText(L.Holder)},
                     {"device", L.Device},
                     {"tensors", L.Tensors},
                     {"bytes", L.Bytes},
                     {"growing", L.Growing},
                     {"bytes_per_step", L.Growth},
                     {"step", L.PerStep ? "step" : "iteration"}};
    if (!L.Where.Line)
      Row["place"] = jsonText(L.Place);
    if (L.Nodes)
      Row["nodes"] = L.Nodes;
    if (L.keepsLossBuffers())
      Row["loss_buffers"] = true;
    if (WithHistory && (L.Growing || Rows.size() < RowsWithHistory))
      addHistory(L.History, Row);
    Rows.push_back(std::move(Row));
  }
  return Rows;
}

json::Value findingToJSON(const JudgedFinding &J) {
  Finding F = J.Subject;
  if (J.FoundAtRunTime)
    F.Notes = J.Notes;
  json::Value Result = torchtidy::toJSON(F);
  json::Object &Fields = *Result.getAsObject();
  json::Object Evidence = J.Figures;
  Evidence["text"] = jsonText(J.Evidence);
  if (!J.FoundAtRunTime && !J.Notes.empty()) {
    F.Notes = J.Notes;
    Evidence["notes"] = *torchtidy::toJSON(F).getAsObject()->get("notes");
  }
  Fields["verdict"] = verdictName(J.Result);
  Fields["evidence"] = std::move(Evidence);
  Fields["source"] = J.FoundAtRunTime ? "runtime" : "static";
  if (J.StaticOnly)
    Fields["static_only"] = true;
  return Result;
}

json::Value processToJSON(const Process &P) {
  const Trace &T = P.Data;
  json::Array Corrupt;
  for (const CorruptDevice &C : T.CorruptDevices) {
    json::Array Recent;
    for (int64_t Site : C.RecentSites)
      Recent.push_back(
          json::Object{{"op", P.Calls[Site].Op},
                       {"place", jsonText(P.Calls[Site].place())}});
    Corrupt.push_back(json::Object{{"device", C.Device},
                                   {"message", C.Message},
                                   {"last_operations", std::move(Recent)}});
  }
  int64_t Resident = 0;
  int64_t Settled = 0;
  for (const Snapshot &S : T.Snapshots) {
    Resident = std::max(Resident, S.Resident);
    // By the second backward pass, the optimizer has made its state.
    if (!Settled && S.Steps > 1)
      Settled = S.Resident;
  }
  return json::Object{
      {"resident_bytes", Resident},
      {"resident_bytes_after_first_step", Settled},
      {"trace", jsonText(canonicalPath(T.Path))},
      {"pid", T.Pid},
      {"rank", T.Rank},
      {"program", T.Program},
      {"torch", T.TorchVersion},
      {"operations", T.Snapshots.empty() ? 0 : T.Snapshots.back().Ops},
      {"steps", T.Snapshots.empty() ? 0 : T.Snapshots.back().FinishedSteps},
      {"exited", T.exitedNormally()},
      {"corrupt_devices", std::move(Corrupt)}};
}

} // namespace

Finding findingOf(const json::Value &Entry) {
  Finding F;
  json::Path::Root Ignored;
  fromJSON(Entry, F, Ignored);
  return F;
}

std::optional<Verdict> verdictOf(const Record &Entry) {
  for (const Verdict V : {Verdict::NotReached, Verdict::NotObserved,
                          Verdict::Suspected, Verdict::Confirmed})
    if (Entry.text("verdict") == verdictName(V))
      return V;
  return std::nullopt;
}

bool stands(const Record &Entry) {
  return verdictOf(Entry) >= Verdict::Suspected;
}

json::Object toJSON(const Moment &M) {
  json::Array Allocators;
  for (const AllocatorTotals &A : M.At->Allocators) {
    json::Object Entry{{"device", A.Device}};
    addAllocator(A, Entry);
    Allocators.push_back(std::move(Entry));
  }
  json::Object Entry{{"reason", M.Reason},
                     {"pid", M.In->Data.Pid},
                     {"steps", M.At->FinishedSteps},
                     {"memory", tableToJSON(M.Table)},
                     {"allocators", std::move(Allocators)}};
  if (!M.At->FailedDevice.empty()) {
    Entry["device"] = M.At->FailedDevice;
    Entry["requested_bytes"] = M.At->FailedBytes;
  }
  if (M.At->FailedSite) {
    Entry["place"] = jsonText(M.In->Calls[M.At->FailedSite].place());
    Entry["backward"] = any_of(M.In->Data.Failures, [&](const Failure &F) {
      return F.Forward == M.At->FailedSite;
    });
  }
  return Entry;
}

json::Object toJSON(const RunReport &Run) {
  json::Array Findings;
  for (const JudgedFinding &J : Run.Judged)
    Findings.push_back(findingToJSON(J));

  json::Array Devices;
  auto Allocators = Run.allocatorPeaks();
  for (const auto &[Device, Bytes] : Run.AtPeak.bytesByDevice()) {
    json::Object Entry{{"device", Device}, {"peak_bytes", Bytes}};
    if (auto It = Allocators.find(Device); It != Allocators.end())
      addAllocator(It->second, Entry);
    addHistory(Run.AtPeak.historyOf(Device), Entry);
    Devices.push_back(std::move(Entry));
  }

  json::Array Snapshots;
  for (const Moment &M : Run.Moments)
    Snapshots.push_back(toJSON(M));

  return json::Object{
      {"version", ReportFormatVersion},
      {"findings", std::move(Findings)},
      {"memory", tableToJSON(Run.AtPeak, /*WithHistory=*/true)},
      {"memory_at_exit", tableToJSON(Run.AtExit)},
      {"snapshots", std::move(Snapshots)},
      {"devices", std::move(Devices)},
      {"processes", json::Array(map_range(Run.Processes, processToJSON))},
      {"warnings", json::Array(map_range(Run.Warnings, jsonText))}};
}

} // namespace torchtidy::confirm
