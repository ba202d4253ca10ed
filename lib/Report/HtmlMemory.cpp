//===- HtmlMemory.cpp - A run's memory, as charts and tables --------------===//

#include "Markup.h"
using namespace llvm;

namespace torchtidy::html {
namespace {

/// The style sheet has this many colours.
constexpr size_t ChartedLines = 8;
constexpr size_t ListedLines = 25;
/// The first `Charted` rows get the colours of their bands.
void table(ArrayRef<Record> Rows, size_t Charted, SourceFiles &Sources,
           raw_ostream &OS) {
  OS << "<table>\n<tr><th>Created at</th><th>Variable</th><th>Device</th>"
        "<th class='number'>Tensors</th><th class='number'>Bytes</th>"
        "<th>Growth</th></tr>\n";
  for (const auto [Index, Row] : enumerate(Rows.take_front(ListedLines))) {
    OS << "<tr><td>";
    if (Index < Charted)
      OS << "<span class='swatch c" << Index << "'></span>";
    OS << placeOfRow(Row);
    if (const StringRef Code =
            Sources.line(Row.text("file"), Row.number("line")).trim();
        !Code.empty())
      OS << "<code class='source'>" << escaped(Code) << "</code>";
    OS << "</td><td>" << escaped(describeHolder(Row)) << "</td><td>"
       << escaped(Row.text("device")) << "</td><td class='number'>"
       << (Row.number("nodes") ? "" : itostr(Row.number("tensors")))
       << "</td><td class='number'>" << formatBytes(Row.number("bytes"))
       << "</td><td>";
    if (Row.flag("growing"))
      OS << "<strong>+" << formatBytes(Row.number("bytes_per_step")) << " each "
         << escaped(Row.text("step")) << "</strong>";
    OS << "</td></tr>\n";
  }
  if (Rows.size() > ListedLines) {
    int64_t Rest = 0;
    for (const Record &Row : Rows.drop_front(ListedLines))
      Rest += Row.number("bytes");
    OS << "<tr><td colspan='4'>" << Rows.size() - ListedLines
       << " more</td><td class='number'>" << formatBytes(Rest)
       << "</td><td></td></tr>\n";
  }
  OS << "</table>\n";
}

std::vector<Record> withBytes(std::vector<Record> Rows) {
  erase_if(Rows, [](const Record &Row) { return !Row.number("bytes"); });
  return Rows;
}

} // namespace

void writeMemory(const Record &Report, SourceFiles &Sources, raw_ostream &OS) {
  const std::vector<Record> Processes = Report.records("processes");
  // A program that does not train has no steps to count.
  const bool BySteps =
      any_of(Processes, [](const Record &P) { return P.number("steps") > 2; });
  for (const Record &Device : Report.records("devices")) {
    const StringRef Name = Device.text("device");
    std::vector<Record> Rows = withBytes(Report.records("memory"));
    erase_if(Rows, [&](const Record &R) { return R.text("device") != Name; });
    const auto Plain =
        std::stable_partition(Rows.begin(), Rows.end(), [](const Record &R) {
          return !R.values("history").empty();
        });
    const size_t Charted = std::min<size_t>(Plain - Rows.begin(), ChartedLines);

    OS << "<h2>Memory on " << escaped(Name) << ": "
       << formatBytes(Device.number("peak_bytes")) << " at the peak</h2>\n";
    if (Name == "cpu")
      for (const Record &Process : ArrayRef(Processes).take_front(ChartedLines))
        if (const std::string Text = describeResident(Process); !Text.empty())
          OS << "<p class='meta'>Process " << Process.number("pid") << ": "
             << Text << ".</p>\n";
    if (Charted)
      writeChart(Device, ArrayRef(Rows).take_front(Charted), BySteps, OS);
    if (Charted && Processes.size() > 1)
      OS << "<p class='meta'>The chart is of the busiest process.</p>\n";
    table(Rows, Charted, Sources, OS);
  }
  for (const Record &Moment : Report.records("snapshots"))
    if (Moment.text("reason") == "out-of-memory") {
      OS << "<h2>Memory when an allocation failed</h2>\n";
      table(withBytes(Moment.records("memory")), 0, Sources, OS);
    }
  if (const auto Left = withBytes(Report.records("memory_at_exit"));
      !Left.empty()) {
    OS << "<h2>Memory at exit</h2>\n";
    table(Left, 0, Sources, OS);
  }
}

} // namespace torchtidy::html
