//===- Text.cpp - A run's report, for a terminal --------------------------===//

#include "Render.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr size_t PrintedLines = 10;

std::string processName(const Process &P) {
  return (P.Data.Rank.empty() ? "" : "rank " + P.Data.Rank + ", ") +
         "process " + std::to_string(P.Data.Pid);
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

void printMemoryTable(const MemoryTable &Table, const Twine &Title,
                      raw_ostream &OS) {
  std::map<std::string, int64_t> Totals = Table.bytesByDevice();
  OS << Title << ": " << (Totals.empty() ? "no tensor memory" : "");
  interleaveComma(Totals, OS, [&](const auto &Total) {
    OS << formatBytes(Total.second) << " on " << Total.first;
  });
  OS << "\n";
  if (Totals.empty())
    return;

  std::vector<std::vector<std::string>> Cells{
      {"bytes", "tensors", "device", "created at", "variable", "growth"}};
  int64_t OtherLines = 0;
  int64_t OtherBytes = 0;
  bool KeepsLossBuffers = false;
  for (const MemoryLine &L : Table.lines()) {
    if (!L.Bytes)
      continue;
    if (Cells.size() > PrintedLines && !L.Growing) {
      ++OtherLines;
      OtherBytes += L.Bytes;
      continue;
    }
    KeepsLossBuffers |=
        L.Growing && L.IsLoss && L.Bytes > L.Tensors * MaxScalarBytes;
    Cells.push_back({formatBytes(L.Bytes), std::to_string(L.Tensors), L.Device,
                     L.Place,
                     L.Variable + (L.Holder.empty() || L.Holder == L.Variable
                                       ? ""
                                       : " in " + L.Holder),
                     L.Growing ? "growing by " + formatBytes(L.Growth) +
                                     (L.PerStep ? " a step" : " an iteration")
                               : ""});
  }

  std::vector<size_t> Widths(Cells[0].size());
  for (const auto &Row : Cells)
    for (auto [Width, Cell] : zip(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const auto &Row : Cells) {
    std::string Text;
    raw_string_ostream Out(Text);
    for (auto [I, Cell] : enumerate(Row))
      Out << "  "
          << (I < 2 ? right_justify(Cell, Widths[I])
                    : left_justify(Cell, Widths[I]));
    OS << StringRef(Text).rtrim() << "\n";
  }
  if (OtherLines)
    OS << "  and " << formatBytes(OtherBytes) << " from "
       << countOf(OtherLines, "other line") << "\n";
  if (KeepsLossBuffers)
    OS << "  note: a scalar loss can own a buffer the size of its input, even "
          "after detach(); keep item() or a clone()\n";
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

} // namespace

void printMoment(const Moment &M, bool NameProcess, raw_ostream &OS) {
  printMemoryTable(
      M.Table,
      titleOf(M) + (NameProcess ? " (" + processName(*M.In) + ")" : ""), OS);
  for (const AllocatorTotals &A : M.At->Allocators)
    printAllocator(A, OS);
}

void printReport(const RunReport &Run, raw_ostream &OS) {
  std::vector<const JudgedFinding *> Ranked;
  append_range(Ranked, make_pointer_range(Run.Judged));
  auto Rank = [](const JudgedFinding *J) {
    return std::pair(J->Result, !J->StaticOnly);
  };
  // Ties keep their order.
  sort(Ranked, [&](auto *A, auto *B) {
    return std::pair(Rank(A), B) > std::pair(Rank(B), A);
  });
  for (const JudgedFinding *J : Ranked)
    printFinding(*J, OS);

  for (const Process &P : Run.Processes)
    for (const CorruptDevice &C : P.Data.CorruptDevices) {
      OS << "\nThe context of " << C.Device << " became corrupt (" << C.Message
         << "). Its last operations, newest first:\n";
      for (int64_t Site : C.RecentSites)
        OS << "  " << P.Calls[Site].Op << " at " << P.Calls[Site].place()
           << "\n";
    }

  bool Several = Run.Processes.size() > 1;
  OS << "\n";
  printMemoryTable(Run.AtPeak,
                   Several ? "Memory at the peaks of " +
                                 countOf(Run.Processes.size(), "process")
                           : "Memory at the peak",
                   OS);
  for (const auto &[Device, Totals] : Run.allocatorPeaks())
    printAllocator(Totals, OS);
  for (const Moment &M : Run.Moments) {
    OS << "\n";
    printMoment(M, Several, OS);
  }
  if (any_of(Run.Processes, [](auto &P) { return P.Data.exitedNormally(); })) {
    OS << "\n";
    printMemoryTable(Run.AtExit, "Memory at exit", OS);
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

} // namespace torchtidy::confirm
