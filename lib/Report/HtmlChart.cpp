//===- HtmlChart.cpp - A device's memory over a run -----------------------===//

#include "Markup.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace torchtidy::html {
namespace {

constexpr int Width = 920, Height = 300;
constexpr int Left = 84, Right = Width - 24, Top = 12, Bottom = Height - 44;

struct Sample {
  int64_t Step = 0;
  int64_t Bytes = 0;
};

/// By the operations that had run. Of two samples at once, the later counts.
std::map<int64_t, Sample> historyOf(const Record &Row) {
  constexpr int64_t Limit = int64_t{1} << 53;
  const auto Read = [&](const json::Value &V) {
    return std::clamp<int64_t>(V.getAsInteger().value_or(0), 0, Limit);
  };
  std::map<int64_t, Sample> Samples;
  for (const auto [Entry, Step] :
       zip(Row.values("history"), Row.values("history_steps")))
    if (const json::Array *Pair = Entry.getAsArray(); Pair && Pair->size() > 1)
      Samples[Read((*Pair)[0])] = {Read(Step), Read((*Pair)[1])};
  return Samples;
}

/// The top of each band at one moment, and last the total.
using Column = std::vector<int64_t>;

/// By step, or by operations run.
std::map<int64_t, Column> columnsOf(const Record &Device, ArrayRef<Record> Rows,
                                    bool BySteps) {
  std::vector<std::map<int64_t, Sample>> Bands;
  for (const Record &Row : Rows)
    Bands.push_back(historyOf(Row));
  std::map<int64_t, Sample> Totals = historyOf(Device);
  if (Totals.empty())
    Totals = Bands.front();

  std::map<int64_t, Column> Columns;
  for (const auto &[Ops, Total] : Totals) {
    Column Tops;
    int64_t Sum = 0;
    for (std::map<int64_t, Sample> &Band : Bands)
      Tops.push_back(Sum += Band[Ops].Bytes);
    Tops.push_back(std::max(Sum, Total.Bytes));
    // Of several samples within a step, the highest is what it needed.
    Column &Kept = Columns[BySteps ? Total.Step : Ops];
    if (Kept.empty() || Tops.back() > Kept.back())
      Kept = std::move(Tops);
  }
  return Columns;
}

/// A distance between ticks that gives at most five of them up to `Most`.
int64_t tick(int64_t Most, bool Binary) {
  for (int64_t Unit = 1;; Unit *= Binary ? 8 : 10)
    for (const int64_t Factor : {1, 2, Binary ? 4 : 5})
      if (Unit * Factor * 5 >= Most)
        return Unit * Factor;
}

} // namespace

void writeChart(const Record &Device, ArrayRef<Record> Rows, bool BySteps,
                raw_ostream &OS) {
  const std::map<int64_t, Column> Columns = columnsOf(Device, Rows, BySteps);
  int64_t Last = 1, Most = 1;
  for (const auto &[Clock, Tops] : Columns) {
    Last = std::max(Last, Clock);
    Most = std::max(Most, Tops.back());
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
                Width, Height, escaped(Device.text("device")));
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
  for (size_t Band = 0; Band <= Rows.size(); ++Band) {
    const bool IsRest = Band == Rows.size();
    OS << "<polygon class='" << (IsRest ? "rest" : "c" + utostr(Band))
       << "' points='";
    for (const auto &[Clock, Tops] : Columns)
      OS << formatv("{0:f1},{1:f1} ", X(Clock), Y(Tops[Band]));
    for (const auto &[Clock, Tops] : reverse(Columns))
      OS << formatv("{0:f1},{1:f1} ", X(Clock), Y(Band ? Tops[Band - 1] : 0));
    OS << "'><title>"
       << (IsRest ? "other lines"
                  : placeOfRow(Rows[Band]) + ' ' +
                        escaped(describeHolder(Rows[Band])))
       << "</title></polygon>\n";
  }
  OS << "</svg>\n";
}

} // namespace torchtidy::html
