//===- Growth.cpp - Lines whose tensors pile up ---------------------------===//

#include "MemoryTable.h"
#include "Observation.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Growth matters from the first size if it is a sizeable part of its device's
/// memory, and from the second in any case.
constexpr int64_t MinGrownBytes = 4 << 20;
constexpr int64_t AlwaysGrownBytes = 64 << 20;
/// How far below a line its store is looked for.
constexpr unsigned StoreDistance = 100;

/// The statement after `Line` that puts its variable into its holder.
std::optional<Position> storeOf(const MemoryLine &Line, SourceText &Sources) {
  SourceFiles Text;
  for (unsigned At = Line.Where.Line + 1; At < Line.Where.Line + StoreDistance;
       ++At) {
    const Statement *S = Sources.statementAt(Line.Where.File, At);
    const std::string Target = S ? S->target() : "";
    if (Target.empty() || !is_contained(S->operands(), Line.Variable) ||
        none_of(split(Line.Holder, ", "), [&](StringRef Holder) {
          return Holder == Target || Holder.ends_with("." + Target);
        }))
      continue;
    const size_t Indent =
        Text.line(Line.Where.File, At).take_while(isSpace).size();
    return Position{Line.Where.File, At, static_cast<unsigned>(Indent) + 1};
  }
  return std::nullopt;
}

Observation describe(const Process &P, const Snapshot &At,
                     const MemoryLine &Line, SourceText &Sources) {
  Observation O{check_name::memoryGrowth, Line.Largest, Verdict::Suspected,
                Verdict::Suspected};
  int64_t Saved = 0;
  for (const SavedBytes &Row : At.Saved)
    if (P.Calls[Row.Site].place() == Line.Place)
      Saved += Row.Bytes;
  O.IsInGraphs = 2 * Saved > Line.Bytes;
  O.Bytes = Line.Bytes;
  O.Message = "the tensors made here pile up";
  if (O.IsInGraphs)
    O.Message += " in autograd graphs";
  else if (isVariableName(Line.Holder))
    O.Message += " in '" + Line.Holder + "'";
  O.Message += " for as long as the line runs";
  const StringRef Unit = Line.PerStep ? "step" : "iteration";
  O.Evidence = formatv("they grew by {0} each {1}, to {2} in {3} on {4}",
                       formatBytes(Line.Growth), Unit, formatBytes(Line.Bytes),
                       countOf(Line.Tensors, "tensor"), Line.Device);
  if (!Line.Holder.empty() && !isVariableName(Line.Holder))
    O.Evidence += " " + Line.Holder;
  if (Line.keepsLossBuffers())
    O.Evidence += "; " + LossBufferAdvice.str();
  O.Figures =
      json::Object{{"bytes", Line.Bytes},   {"tensors", Line.Tensors},
                   {"step", Unit},          {"bytes_per_step", Line.Growth},
                   {"holder", Line.Holder}, {"device", Line.Device}};
  if (std::optional<Position> Store = storeOf(Line, Sources))
    O.Notes.push_back({*Store, "'" + Line.Variable + "' is stored here"});
  return O;
}

} // namespace

void findMemoryGrowth(const Process &P, Symbols &Names,
                      std::vector<Observation> &Into) {
  // A line is judged when it held most, which may be after the device's peak
  // and before the program's last operations.
  struct Most {
    int64_t Bytes = 0;
    const Snapshot *At = nullptr;
    std::vector<MemoryUse> Rows;
  };
  using Lines = std::map<std::pair<StringRef, StringRef>, Most>;
  std::vector<std::string> Places;
  append_range(Places, map_range(P.Calls, std::mem_fn(&Call::place)));
  Lines Highest;
  for (const Snapshot &S : P.Data.Snapshots) {
    Lines Now;
    for (const MemoryUse &Row : S.Memory) {
      Most &Line = Now[{Places[Row.Site], Row.Device}];
      Line.Bytes += Row.Bytes;
      Line.At = &S;
      Line.Rows.push_back(Row);
    }
    for (auto &[Key, Line] : Now)
      if (Line.Bytes >= MinGrownBytes && Line.Bytes > Highest[Key].Bytes)
        Highest[Key] = std::move(Line);
  }

  for (const auto &[Key, Top] : Highest) {
    const auto Peak = P.Data.Peaks.find(Key.second.str());
    if (Top.Bytes < AlwaysGrownBytes && Peak != P.Data.Peaks.end() &&
        Top.Bytes * SizeableShare < Peak->second.Bytes)
      continue;
    MemoryTable Table;
    Table.add(P, Top.Rows, Top.At, P.Data.Snapshots.size(), Names);
    for (const MemoryLine &Line : Table.lines())
      if (Line.Growing)
        Into.push_back(describe(P, *Top.At, Line, Names.sources()));
  }
}

} // namespace torchtidy::confirm
