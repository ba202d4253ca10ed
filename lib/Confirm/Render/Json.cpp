//===- Json.cpp - A run's report, for tools -------------------------------===//

#include "libtorch-tidy/Report/Json.h"
#include "Render.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr int ReportFormatVersion = 1;
/// Enough for a chart; a history is most of a row's size.
constexpr size_t RowsWithHistory = 10;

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
    if (WithHistory && (L.Growing || Rows.size() < RowsWithHistory)) {
      json::Array History;
      for (const Point &P : L.History)
        History.push_back(json::Array{P.Clock, P.Value});
      Row["history"] = std::move(History);
      Row["history_steps"] = L.HistorySteps;
    }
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
  return json::Object{
      {"trace", jsonText(canonicalPath(T.Path))},
      {"pid", T.Pid},
      {"rank", T.Rank},
      {"program", T.Program},
      {"torch", T.TorchVersion},
      {"operations", T.Snapshots.empty() ? 0 : T.Snapshots.back().Ops},
      {"steps", T.Snapshots.empty() ? 0 : T.Snapshots.back().Steps},
      {"exited", T.exitedNormally()},
      {"corrupt_devices", std::move(Corrupt)}};
}

} // namespace

json::Object toJSON(const RunReport &Run) {
  json::Array Findings;
  for (const JudgedFinding &J : Run.Judged)
    Findings.push_back(findingToJSON(J));

  json::Array Devices;
  auto Allocators = Run.allocatorPeaks();
  for (const auto &[Device, Bytes] : Run.AtPeak.bytesByDevice()) {
    json::Object Entry{{"device", Device}, {"peak_bytes", Bytes}};
    if (auto It = Allocators.find(Device); It != Allocators.end()) {
      Entry["allocated_bytes"] = It->second.Allocated;
      Entry["reserved_bytes"] = It->second.Reserved;
    }
    Devices.push_back(std::move(Entry));
  }

  json::Array Snapshots;
  for (const Moment &M : Run.Moments) {
    json::Object Entry{{"reason", M.Reason},
                       {"pid", M.In->Data.Pid},
                       {"steps", M.At->Steps},
                       {"memory", tableToJSON(M.Table)}};
    if (!M.At->FailedDevice.empty()) {
      Entry["device"] = M.At->FailedDevice;
      Entry["requested_bytes"] = M.At->FailedBytes;
    }
    Snapshots.push_back(std::move(Entry));
  }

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
