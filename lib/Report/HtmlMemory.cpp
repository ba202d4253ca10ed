//===- HtmlMemory.cpp - A run's memory, as charts and tables --------------===//

#include "Markup.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace torchtidy::html {
namespace {

/// The style sheet has this many colours.
constexpr size_t ChartedLines = 8;
constexpr size_t ListedLines = 25;
constexpr int Width = 920, Height = 300;
constexpr int Left = 84, Right = Width - 24, Top = 12, Bottom = Height - 44;

struct Series {
  Record Row;
  /// Bytes by step, or by operations run.
  std::map<int64_t, int64_t> Points;
};

std::string label(const Record &Row) {
  return place(Row.text("file"), Row.number("line"), Row.text("function"));
}

std::string holder(const Record &Row) {
  const StringRef Variable = Row.text("variable"), In = Row.text("holder");
  return escaped(Variable) +
         (In.empty() || In == Variable ? "" : " in " + escaped(In));
}

Series seriesOf(const Record &Row, bool BySteps) {
  Series S{Row, {}};
  for (const auto [Sample, Step] :
       zip(Row.values("history"), Row.values("history_steps"))) {
    const json::Array &Pair = *Sample.getAsArray();
    // Of several samples within a step, the highest is what it needed.
    int64_t &Bytes = S.Points[*(BySteps ? Step : Pair[0]).getAsInteger()];
    Bytes = std::max(Bytes, *Pair[1].getAsInteger());
  }
  return S;
}

/// A distance between ticks that gives at most five of them up to `Most`.
int64_t tick(int64_t Most, bool Binary) {
  for (int64_t Unit = 1;; Unit *= Binary ? 8 : 10)
    for (const int64_t Factor : {1, 2, Binary ? 4 : 5})
      if (Unit * Factor * 5 >= Most)
        return Unit * Factor;
}

void chart(ArrayRef<Series> Lines, StringRef Device, bool BySteps,
           raw_ostream &OS) {
  int64_t Last = 1, Most = 1;
  for (const Series &S : Lines)
    for (const auto &[Clock, Bytes] : S.Points) {
      Last = std::max(Last, Clock);
      Most = std::max(Most, Bytes);
    }
  const int64_t Rise = tick(Most, true), Run = tick(Last, false);
  Most = static_cast<int64_t>(alignTo(Most, Rise));
  const auto X = [&](int64_t Clock) {
    return Left + 1.0 * (Right - Left) * Clock / Last;
  };
  const auto Y = [&](int64_t Bytes) {
    return Bottom - 1.0 * (Bottom - Top) * Bytes / Most;
  };

  OS << formatv("<svg viewBox='0 0 {0} {1}' role='img' aria-label='Memory on "
                "{2} by source line'>\n",
                Width, Height, escaped(Device));
  for (int64_t Bytes = 0; Bytes <= Most; Bytes += Rise)
    OS << formatv("<path class='grid' d='M{0} {1:f1}H{2}'/><text x='{3}' "
                  "y='{1:f1}' dy='4' text-anchor='end'>{4}</text>\n",
                  Left, Y(Bytes), Right, Left - 8, formatBytes(Bytes));
  for (int64_t Clock = 0; Clock <= Last; Clock += Run)
    OS << formatv("<text x='{0:f1}' y='{1}' text-anchor='middle'>{2}</text>\n",
                  X(Clock), Bottom + 18, Clock);
  OS << formatv("<text x='{0}' y='{1}' text-anchor='middle'>{2}</text>\n",
                (Left + Right) / 2, Height - 6,
                BySteps ? "steps (backward passes)" : "operations run");
  for (const auto [Index, S] : enumerate(Lines)) {
    OS << "<polyline class='c" << Index << "' points='";
    for (const auto &[Clock, Bytes] : S.Points)
      OS << formatv("{0:f1},{1:f1} ", X(Clock), Y(Bytes));
    OS << "'><title>" << label(S.Row) << ' ' << holder(S.Row)
       << "</title></polyline>\n";
  }
  OS << "</svg>\n";
}

/// The first `Charted` rows get the colours of their lines.
void table(ArrayRef<Record> Rows, size_t Charted, raw_ostream &OS) {
  OS << "<table>\n<tr><th>Created at</th><th>Variable</th><th>Device</th>"
        "<th class='number'>Tensors</th><th class='number'>Bytes</th>"
        "<th>Growth</th></tr>\n";
  for (const auto [Index, Row] : enumerate(Rows.take_front(ListedLines))) {
    OS << "<tr><td>";
    if (Index < Charted)
      OS << "<span class='swatch c" << Index << "'></span>";
    OS << label(Row) << "</td><td>" << holder(Row) << "</td><td>"
       << escaped(Row.text("device")) << "</td><td class='number'>"
       << Row.number("tensors") << "</td><td class='number'>"
       << formatBytes(Row.number("bytes")) << "</td><td>";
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

void writeMemory(const Record &Report, raw_ostream &OS) {
  // A program that does not train has no steps to count.
  const bool BySteps = any_of(Report.records("processes"), [](const Record &P) {
    return P.number("steps") > 2;
  });
  for (const Record &Device : Report.records("devices")) {
    const StringRef Name = Device.text("device");
    std::vector<Record> Rows = withBytes(Report.records("memory"));
    erase_if(Rows, [&](const Record &R) { return R.text("device") != Name; });
    const auto Plain =
        std::stable_partition(Rows.begin(), Rows.end(), [](const Record &R) {
          return !R.values("history").empty();
        });
    std::vector<Series> Lines;
    for (const Record &Row : make_range(Rows.begin(), Plain))
      if (Lines.size() < ChartedLines)
        Lines.push_back(seriesOf(Row, BySteps));

    OS << "<h2>Memory on " << escaped(Name) << ": "
       << formatBytes(Device.number("peak_bytes")) << " at the peak</h2>\n";
    if (!Lines.empty())
      chart(Lines, Name, BySteps, OS);
    table(Rows, Lines.size(), OS);
  }
  for (const Record &Moment : Report.records("snapshots"))
    if (Moment.text("reason") == "out-of-memory") {
      OS << "<h2>Memory when an allocation failed</h2>\n";
      table(withBytes(Moment.records("memory")), 0, OS);
    }
  if (const auto Left = withBytes(Report.records("memory_at_exit"));
      !Left.empty()) {
    OS << "<h2>Memory at exit</h2>\n";
    table(Left, 0, OS);
  }
}

} // namespace torchtidy::html
