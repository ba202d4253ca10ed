//===- Text.cpp - A run's report, for a terminal --------------------------===//

#include "Render.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr size_t PrintedLines = 10;

std::string processName(const Record &Process) {
  const StringRef Rank = Process.text("rank");
  return (Rank.empty() ? "" : "rank " + Rank.str() + ", ") + "process " +
         itostr(Process.number("pid"));
}

std::string titleOf(const Record &Moment) {
  const StringRef Reason = Moment.text("reason");
  if (Reason == "out-of-memory") {
    std::string Title = "Memory when an allocation";
    if (!Moment.text("device").empty())
      Title += " of " + formatBytes(Moment.number("requested_bytes")) + " on " +
               Moment.text("device").str();
    const StringRef Place = Moment.text("place");
    return Title + " failed" +
           (Place.empty()             ? ""
            : Moment.flag("backward") ? " in the backward pass of "
                                      : " at ") +
           Place.str();
  }
  const int64_t Steps = Moment.number("steps");
  return (Reason == "signal"    ? "Memory at the signal"
          : Reason == "request" ? "Memory on request"
                                : "Memory at the last snapshot") +
         (Steps ? ", after " + countOf(Steps, "step") : "");
}

std::vector<std::string> cellsOf(const Record &Row) {
  const int64_t Line = Row.number("line");
  return {formatBytes(Row.number("bytes")),
          Row.number("nodes") ? "" : itostr(Row.number("tensors")),
          Row.text("device").str(),
          Line ? displayPath(Row.text("file")) + ":" + itostr(Line)
               : describeUnknownPlace(Row),
          describeHolder(Row),
          Row.flag("growing")
              ? "growing by " + formatBytes(Row.number("bytes_per_step")) +
                    (Row.text("step") == "step" ? " a step" : " an iteration")
              : ""};
}

void printMemoryTable(ArrayRef<Record> Rows, const Twine &Title,
                      raw_ostream &OS) {
  std::map<StringRef, int64_t> Totals;
  std::vector<std::vector<std::string>> Cells{
      {"bytes", "tensors", "device", "created at", "variable", "growth"}};
  int64_t OtherLines = 0;
  int64_t OtherBytes = 0;
  bool KeepsLossBuffers = false;
  for (const Record &Row : Rows) {
    const int64_t Bytes = Row.number("bytes");
    if (!Bytes)
      continue;
    Totals[Row.text("device")] += Bytes;
    if (Cells.size() > PrintedLines && !Row.flag("growing")) {
      ++OtherLines;
      OtherBytes += Bytes;
      continue;
    }
    KeepsLossBuffers |= Row.flag("loss_buffers");
    Cells.push_back(cellsOf(Row));
  }
  OS << printable(Title.str()) << ": "
     << (Totals.empty() ? "no tensor memory" : "");
  interleaveComma(Totals, OS, [&](const auto &Total) {
    OS << formatBytes(Total.second) << " on " << printable(Total.first);
  });
  OS << "\n";
  if (Totals.empty())
    return;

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
    OS << printable(StringRef(Text).rtrim()) << "\n";
  }
  if (OtherLines)
    OS << "  and " << formatBytes(OtherBytes) << " from "
       << countOf(OtherLines, "other line") << "\n";
  if (KeepsLossBuffers)
    OS << "  note: " << LossBufferAdvice << "\n";
}

void printAllocators(ArrayRef<Record> Devices, raw_ostream &OS) {
  for (const Record &D : Devices)
    if (D.number("allocated_bytes") || D.number("reserved_bytes"))
      OS << "  the allocator of " << printable(D.text("device")) << " had "
         << formatBytes(D.number("allocated_bytes")) << " allocated and "
         << formatBytes(D.number("reserved_bytes")) << " reserved\n";
}

void printLine(const Position &Where, StringRef Function, const Twine &Text,
               raw_ostream &OS) {
  std::string Place =
      Where.File.empty() ? "libtorch-tidy" : displayPath(Where.File);
  if (Where.Line)
    Place +=
        ':' + utostr(Where.Line) + ':' + utostr(std::max(Where.Column, 1U));
  else if (!Function.empty())
    Place += ": in " + Function.str();
  OS << printable((Place + ": " + Text).str()) << "\n";
}

/// In the order in which findings are printed and counted.
constexpr StringLiteral Standings[] = {"confirmed", "suspected", "static only",
                                       "not-observed", "not-reached"};

StringRef standingOf(const Record &Entry) {
  return Entry.flag("static_only") ? "static only" : Entry.text("verdict");
}

void printFinding(const json::Value &Value, raw_ostream &OS) {
  const Record Entry(Value.getAsObject());
  const Finding F = findingOf(Value);
  printLine(F.Where, F.Function,
            Twine(stands(Entry) ? "warning: " : "remark: ") +
                (Entry.flag("static_only")
                     ? ""
                     : Entry.text("verdict").str() + ": ") +
                F.Message + " [" + F.Check + "]",
            OS);
  const Record Evidence = Entry.record("evidence");
  printLine(F.Where, F.Function, "note: " + Evidence.text("text"), OS);
  for (const Record &N : Entry.text("source") == "runtime"
                             ? Entry.records("notes")
                             : Evidence.records("notes"))
    printLine({N.text("file").str(), static_cast<unsigned>(N.number("line")),
               static_cast<unsigned>(N.number("column"))},
              "", "note: " + N.text("message"), OS);
}

void printCorruptDevices(const Record &Process, raw_ostream &OS) {
  for (const Record &Device : Process.records("corrupt_devices")) {
    OS << "\nThe context of " << printable(Device.text("device"))
       << " became corrupt (" << printable(Device.text("message"))
       << "). Its last operations, newest first:\n";
    for (const Record &Call : Device.records("last_operations"))
      OS << "  " << printable(Call.text("op")) << " at "
         << printable(Call.text("place")) << "\n";
  }
}

void printMemory(const Record &Report, raw_ostream &OS) {
  const std::vector<Record> Processes = Report.records("processes");
  const bool Several = Processes.size() > 1;
  OS << "\n";
  printMemoryTable(Report.records("memory"),
                   Several ? "Memory at the peaks of " +
                                 countOf(Processes.size(), "process")
                           : "Memory at the peak",
                   OS);
  printAllocators(Report.records("devices"), OS);
  if (const auto Largest = max_element(Processes,
                                       [](const Record &A, const Record &B) {
                                         return A.number("resident_bytes") <
                                                B.number("resident_bytes");
                                       });
      Largest != Processes.end() && !describeResident(*Largest).empty())
    OS << "  "
       << (Several ? "in " + printable(processName(*Largest)) + ", " : "")
       << describeResident(*Largest) << "\n";

  for (const Record &Moment : Report.records("snapshots")) {
    const auto Its = find_if(Processes, [&](const Record &P) {
      return P.number("pid") == Moment.number("pid");
    });
    OS << "\n";
    printMoment(Moment,
                Several && Its != Processes.end() ? processName(*Its) : "", OS);
  }
  if (any_of(Processes, [](const Record &P) { return P.flag("exited"); })) {
    OS << "\n";
    printMemoryTable(Report.records("memory_at_exit"), "Memory at exit", OS);
  }
}

/// What stops a run with no findings from being a clean one.
std::vector<std::string> reservations(const Record &Report) {
  const std::vector<Record> Processes = Report.records("processes");
  std::vector<std::string> All;
  if (const int64_t Status = Report.number("exit_status"))
    All.push_back("the program failed with status " + itostr(Status));
  else if (none_of(Processes, [](const Record &P) { return P.flag("exited"); }))
    All.emplace_back("no process was seen to exit");
  if (any_of(Processes, [](const Record &P) {
        return !P.values("corrupt_devices").empty();
      }))
    All.emplace_back("a device became corrupt");
  if (any_of(Report.records("snapshots"), [](const Record &Moment) {
        return Moment.text("reason") == "out-of-memory";
      }))
    All.emplace_back("an allocation failed");
  if (!Report.values("errors").empty())
    All.emplace_back("the report is incomplete");
  if (const int64_t Growing =
          count_if(Report.records("memory"),
                   [](const Record &Row) { return Row.flag("growing"); }))
    All.push_back("memory grows in " + countOf(Growing, "row") +
                  " of the table");
  return All;
}

void printSummary(const Record &Report, raw_ostream &OS) {
  const std::vector<Record> Entries = Report.records("findings");
  std::vector<std::string> Counts;
  for (const StringRef Standing : Standings)
    if (const int64_t Count = count_if(Entries, [&](const Record &Entry) {
          return standingOf(Entry) == Standing;
        }))
      Counts.push_back(itostr(Count) + " " + Standing.str());
  const Record Suppressed = Report.record("suppressed");
  for (const auto &[Count, How] :
       {std::pair(Suppressed.number("nolint"), " hidden by NOLINT"),
        std::pair(Suppressed.number("checks"), " from checks that are off"),
        std::pair(Report.record("baseline").number("hidden"),
                  " in the baseline")})
    if (Count)
      Counts.push_back(itostr(Count) + How);
  const std::vector<std::string> Reservations = reservations(Report);
  OS << "\n"
     << (!Counts.empty() ? join(Counts, ", ")
         : Reservations.empty()
             ? "No faults were observed"
             : "No findings, but " + join(Reservations, ", and "))
     << ".\n";
}

} // namespace

void printMoment(const Record &Moment, StringRef Name, raw_ostream &OS) {
  printMemoryTable(
      Moment.records("memory"),
      titleOf(Moment) + (Name.empty() ? "" : " (" + Name.str() + ")"), OS);
  printAllocators(Moment.records("allocators"), OS);
}

void printReport(const Record &Report, raw_ostream &OS) {
  for (const StringRef Standing : Standings)
    for (const json::Value &Entry : Report.values("findings"))
      if (standingOf(Record(Entry.getAsObject())) == Standing)
        printFinding(Entry, OS);
  for (const Record &Process : Report.records("processes"))
    printCorruptDevices(Process, OS);
  printMemory(Report, OS);
  printSummary(Report, OS);
}

} // namespace torchtidy::confirm
