//===- RunReport.cpp - Everything that a run has to say -------------------===//

#include "RunReport.h"
#include "libtorch-tidy/Report/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr int ReportFormatVersion = 1;
/// Enough for a chart; a history is most of a row's size.
constexpr size_t RowsWithHistory = 10;

std::string processName(const Process &P) {
  return (P.Data.Rank.empty() ? "" : "rank " + P.Data.Rank + ", ") +
         "process " + std::to_string(P.Data.Pid);
}

/// Backends without hooks do not say that they ran out of memory.
bool isFailedAllocation(const Process &P, const Snapshot &S) {
  return S.Reason == "out-of-memory" ||
         (S.Reason == "error" &&
          StringRef(P.Calls[S.FailedSite].Op).starts_with("aten::empty"));
}

std::string titleOf(const Moment &M) {
  const Snapshot &S = *M.At;
  if (M.Reason == "out-of-memory") {
    std::string Title = "Memory when an allocation";
    if (!S.FailedDevice.empty())
      Title += " of " + formatBytes(S.FailedBytes) + " on " + S.FailedDevice;
    return Title + " failed" +
           (S.FailedSite ? " at " + M.In->Calls[S.FailedSite].place() : "");
  }
  return (M.Reason == "signal"    ? "Memory at the signal"
          : M.Reason == "request" ? "Memory on request"
                                  : "Memory at the last snapshot") +
         (S.Steps ? ", after " + countOf(S.Steps, "step") : "");
}

/// The highest totals that each allocator reported, summed over processes.
std::map<std::string, AllocatorTotals> allocatorPeaks(ArrayRef<Process> All) {
  std::map<std::string, AllocatorTotals> Sum;
  for (const Process &P : All) {
    std::map<std::string, AllocatorTotals> Highest;
    for (const Snapshot &S : P.Data.Snapshots)
      for (const AllocatorTotals &A : S.Allocators) {
        AllocatorTotals &H = Highest[A.Device];
        H.Allocated = std::max(H.Allocated, A.Allocated);
        H.Reserved = std::max(H.Reserved, A.Reserved);
      }
    for (const auto &[Device, H] : Highest) {
      Sum[Device].Device = Device;
      Sum[Device].Allocated += H.Allocated;
      Sum[Device].Reserved += H.Reserved;
    }
  }
  return Sum;
}

void printAllocator(const AllocatorTotals &A, raw_ostream &OS) {
  OS << "  the allocator of " << A.Device << " had " << formatBytes(A.Allocated)
     << " allocated and " << formatBytes(A.Reserved) << " reserved\n";
}

raw_ostream &printPosition(const Position &Where, StringRef Function,
                           raw_ostream &OS) {
  OS << (Where.File.empty() ? "libtorch-tidy" : displayPath(Where.File));
  if (Where.Line)
    OS << ':' << Where.Line << ':' << std::max(Where.Column, 1U);
  else if (!Function.empty())
    OS << ": in " << Function;
  return OS << ": ";
}

void printFinding(const JudgedFinding &J, raw_ostream &OS) {
  const Finding &F = J.Subject;
  bool Stands = J.Result >= Verdict::Suspected;
  printPosition(F.Where, F.Function, OS) << (Stands ? "warning: " : "remark: ");
  if (!J.StaticOnly)
    OS << verdictName(J.Result) << ": ";
  OS << F.Message << " [" << F.Check << "]\n";
  printPosition(F.Where, F.Function, OS) << "note: " << J.Evidence << "\n";
  for (const Note &N : J.Notes)
    printPosition(N.Where, "", OS) << "note: " << N.Message << "\n";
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

Moment momentOf(const Process &P, const Snapshot &S, Symbols &Names) {
  Moment M{&P, &S, isFailedAllocation(P, S) ? "out-of-memory" : S.Reason};
  M.Table.add(P, S.Memory, &S - P.Data.Snapshots.data() + 1, Names);
  return M;
}

void printMoment(const Moment &M, bool NameProcess, raw_ostream &OS) {
  printMemoryTable(
      M.Table,
      titleOf(M) + (NameProcess ? " (" + processName(*M.In) + ")" : ""), OS);
  for (const AllocatorTotals &A : M.At->Allocators)
    printAllocator(A, OS);
}

RunReport::RunReport(std::vector<Trace> Traces, ArrayRef<Finding> Findings,
                     StringRef FindingsFile, Symbols &Names) {
  Processes.reserve(Traces.size());
  for (Trace &T : Traces)
    Processes.emplace_back(std::move(T), Names);
  Judged = judge(Findings, Processes, Names);
  Warnings = Names.warnings();
  checkAge(Findings, FindingsFile);

  for (const Process &P : Processes) {
    const Trace &T = P.Data;
    for (const auto &[Device, Peak] : T.Peaks)
      AtPeak.add(P, Peak.Memory, T.Snapshots.size(), Names);
    if (T.exitedNormally())
      AtExit.add(P, T.Snapshots.back().Memory, T.Snapshots.size(), Names);
    addMoments(P, Names);
    if (T.DamagedLine)
      Warnings.push_back("'" + T.Path + "' is truncated or damaged at line " +
                         std::to_string(T.DamagedLine) +
                         ", and was read up to there");
  }
}

void RunReport::addMoments(const Process &P, Symbols &Names) {
  // A program may ask for a table at every step, so the last of a kind stands
  // for all of them.
  std::map<StringRef, const Snapshot *> Last;
  for (const Snapshot &S : P.Data.Snapshots)
    if (isFailedAllocation(P, S))
      Last["out-of-memory"] = &S;
    else if (S.Reason == "signal" || S.Reason == "request")
      Last[S.Reason] = &S;
  for (const auto &[Reason, S] : Last)
    Moments.push_back(momentOf(P, *S, Names));

  if (P.Data.Snapshots.empty() || P.Data.exitedNormally() ||
      is_contained(make_second_range(Last), &P.Data.Snapshots.back()))
    return;
  Moment End = momentOf(P, P.Data.Snapshots.back(), Names);
  End.Reason = "last";
  // Workers usually leave through _exit, and a table for each would bury the
  // one that matters.
  bool IsBusiest = none_of(Processes, [&](const Process &Other) {
    return !Other.Data.Snapshots.empty() &&
           Other.Data.Snapshots.back().Ops > End.At->Ops;
  });
  if (IsBusiest || any_of(End.Table.lines(), [](auto &L) { return L.Growing; }))
    Moments.push_back(std::move(End));
}

void RunReport::checkAge(ArrayRef<Finding> Findings, StringRef FindingsFile) {
  auto Modified = [](StringRef Path) -> std::optional<sys::TimePoint<>> {
    sys::fs::file_status Status;
    if (sys::fs::status(Path, Status))
      return std::nullopt;
    return Status.getLastModificationTime();
  };
  auto Written = Modified(FindingsFile);
  if (!Written || Findings.empty())
    return;
  auto WarnIfNewer = [&](const std::set<std::string> &Paths, StringRef Advice) {
    for (const std::string &Path : Paths)
      if (Modified(Path) > Written) {
        Warnings.push_back(("the findings in '" + FindingsFile +
                            "' are older than '" + displayPath(Path) + "'; " +
                            Advice)
                               .str());
        return true;
      }
    return false;
  };

  std::set<std::string> Sources;
  for (const Finding &F : Findings) {
    Sources.insert(F.Where.File);
    for (const LineRange &R : F.Origins)
      Sources.insert(R.File);
  }
  std::set<std::string> Binaries;
  for (const Process &P : Processes)
    for (const auto &[Id, Module] : P.Data.Modules)
      Binaries.insert(Module.Path);
  if (!WarnIfNewer(Sources, "their lines may have moved, so check it again"))
    WarnIfNewer(Binaries, "if its sources have changed, check them again");
}

bool RunReport::hasFaults() const {
  return any_of(Judged,
                [](auto &J) { return J.Result >= Verdict::Suspected; }) ||
         any_of(Processes,
                [](auto &P) { return !P.Data.CorruptDevices.empty(); });
}

void RunReport::printText(raw_ostream &OS) const {
  std::vector<const JudgedFinding *> Ranked;
  append_range(Ranked, make_pointer_range(Judged));
  auto Rank = [](const JudgedFinding *J) {
    return std::pair(J->Result, !J->StaticOnly);
  };
  // Ties keep their order.
  sort(Ranked, [&](auto *A, auto *B) {
    return std::pair(Rank(A), B) > std::pair(Rank(B), A);
  });
  for (const JudgedFinding *J : Ranked)
    printFinding(*J, OS);

  for (const Process &P : Processes)
    for (const CorruptDevice &C : P.Data.CorruptDevices) {
      OS << "\nThe context of " << C.Device << " became corrupt (" << C.Message
         << "). Its last operations, newest first:\n";
      for (int64_t Site : C.RecentSites)
        OS << "  " << P.Calls[Site].Op << " at " << P.Calls[Site].place()
           << "\n";
    }

  bool Several = Processes.size() > 1;
  OS << "\n";
  printMemoryTable(AtPeak,
                   Several ? "Memory at the peaks of " +
                                 countOf(Processes.size(), "process")
                           : "Memory at the peak",
                   OS);
  for (const auto &[Device, Totals] : allocatorPeaks(Processes))
    printAllocator(Totals, OS);
  for (const Moment &M : Moments) {
    OS << "\n";
    printMoment(M, Several, OS);
  }
  if (any_of(Processes, [](auto &P) { return P.Data.exitedNormally(); })) {
    OS << "\n";
    printMemoryTable(AtExit, "Memory at exit", OS);
  }

  // Runs of equal rank are counted together.
  OS << "\n" << (Ranked.empty() ? "No faults were observed" : "");
  ListSeparator Comma;
  for (auto It = Ranked.begin(); It != Ranked.end();) {
    auto End = std::find_if(It, Ranked.end(),
                            [&](auto *J) { return Rank(J) != Rank(*It); });
    OS << Comma << End - It << " "
       << ((*It)->StaticOnly ? "static only" : verdictName((*It)->Result));
    It = End;
  }
  OS << ".\n";
}

json::Object RunReport::toJSON() const {
  json::Array Findings;
  for (const JudgedFinding &J : Judged)
    Findings.push_back(findingToJSON(J));

  json::Array Devices;
  auto Allocators = allocatorPeaks(Processes);
  for (const auto &[Device, Bytes] : AtPeak.bytesByDevice()) {
    json::Object Entry{{"device", Device}, {"peak_bytes", Bytes}};
    if (auto It = Allocators.find(Device); It != Allocators.end()) {
      Entry["allocated_bytes"] = It->second.Allocated;
      Entry["reserved_bytes"] = It->second.Reserved;
    }
    Devices.push_back(std::move(Entry));
  }

  json::Array Snapshots;
  for (const Moment &M : Moments) {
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
      {"memory", tableToJSON(AtPeak, /*WithHistory=*/true)},
      {"memory_at_exit", tableToJSON(AtExit)},
      {"snapshots", std::move(Snapshots)},
      {"devices", std::move(Devices)},
      {"processes", json::Array(map_range(Processes, processToJSON))},
      {"warnings", json::Array(map_range(Warnings, jsonText))}};
}

} // namespace torchtidy::confirm
