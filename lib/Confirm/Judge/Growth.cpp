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
/// At least what LibTorch and malloc need for a tensor beside its data.
constexpr int64_t TensorOverheadBytes = 384;
/// A rise in less than one part in this of the run may be results that are
/// collected at its end.
constexpr int64_t LastingShare = 5;
/// How far below a line its store is looked for.
constexpr unsigned StoreDistance = 100;

/// Where the line's tensors go into their holder: a statement below that stores
/// its variable, or else the only one in its file that inserts there.
std::optional<Note> noteOnStore(const MemoryLine &Line, SourceText &Sources) {
  const std::string &File = Line.Where.File;
  const auto NoteAt = [&](const Statement &S, const Twine &Message) {
    const size_t Indent =
        SourceFiles().line(File, S.Last).take_while(isSpace).size();
    return Note{{File, S.Last, static_cast<unsigned>(Indent) + 1},
                Message.str()};
  };
  std::vector<const Statement *> Insertions;
  for (const Statement &S : Sources.statementsOf(File)) {
    const std::string Target = S.target();
    if (Target.empty() ||
        none_of(split(Line.Holder, ", "), [&](StringRef Holder) {
          return Holder == Target || Holder.ends_with("." + Target);
        }))
      continue;
    if (S.First > Line.Where.Line &&
        S.First < Line.Where.Line + StoreDistance &&
        is_contained(S.operands(), Line.Variable))
      return NoteAt(S, "'" + Line.Variable + "' is stored here");
    if (S.isInsertion())
      Insertions.push_back(&S);
  }
  if (Insertions.size() != 1 || (Insertions[0]->First <= Line.Where.Line &&
                                 Line.Where.Line <= Insertions[0]->Last))
    return std::nullopt;
  return NoteAt(*Insertions[0],
                "'" + Insertions[0]->target() + "' is filled here");
}

/// Whether its holder is one that LibTorch stops filling.
bool isBounded(const MemoryLine &Line) {
  return all_of(split(Line.Holder, ", "), [](StringRef Holder) {
    return splitPart(Holder).second == HistoryPart;
  });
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
  O.Evidence = formatv(
      "they grew by {0} each {1}, and the line came to hold {2} in {3} on {4}",
      formatBytes(Line.Growth), Unit, formatBytes(Line.Bytes),
      countOf(Line.Tensors, "tensor"), Line.Device);
  if (!Line.Holder.empty() && !isVariableName(Line.Holder))
    O.Evidence += " " + Line.Holder;
  if (const int64_t Overhead = Line.Tensors * TensorOverheadBytes;
      Overhead > Line.Bytes)
    O.Evidence += ", beside at least " + formatBytes(Overhead) +
                  " for the tensors themselves";
  if (Line.keepsLossBuffers())
    O.Evidence += "; " + LossBufferAdvice.str();
  O.Figures =
      json::Object{{"bytes", Line.Bytes},   {"tensors", Line.Tensors},
                   {"step", Unit},          {"bytes_per_step", Line.Growth},
                   {"holder", Line.Holder}, {"device", Line.Device}};
  if (std::optional<Note> Store = noteOnStore(Line, Sources))
    O.Notes.push_back(std::move(*Store));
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
      Line.Bytes += Row.Bytes + Row.Storages * TensorOverheadBytes;
      Line.At = &S;
      Line.Rows.push_back(Row);
    }
    for (auto &[Key, Line] : Now)
      if (Line.Bytes >= MinGrownBytes && Line.Bytes > Highest[Key].Bytes)
        Highest[Key] = std::move(Line);
  }

  for (const auto &[Key, Top] : Highest) {
    const auto Peak = P.Data.Peaks.find(Key.second.str());
    const int64_t Total = Peak == P.Data.Peaks.end() ? 0 : Peak->second.Bytes;
    if (Top.Bytes < AlwaysGrownBytes && Top.Bytes * SizeableShare < Total)
      continue;
    MemoryTable Table;
    Table.add(P, Top.Rows, Top.At, P.Data.Snapshots.size(), Names);
    for (const MemoryLine &Line : Table.lines())
      if (Line.Growing && !isBounded(Line) &&
          (Line.GrowthOps * LastingShare >= P.Data.Snapshots.back().Ops ||
           2 * Top.Bytes >= Total))
        Into.push_back(describe(P, *Top.At, Line, Names.sources()));
  }
}

} // namespace torchtidy::confirm
