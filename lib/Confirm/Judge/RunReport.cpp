//===- RunReport.cpp - Everything that a run has to say -------------------===//

#include "RunReport.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Backends without hooks do not say that they ran out of memory.
bool isFailedAllocation(const Process &P, const Snapshot &S) {
  return S.Reason == "out-of-memory" ||
         (S.Reason == "error" &&
          StringRef(P.Calls[S.FailedSite].Op).starts_with("aten::empty"));
}

} // namespace

Moment momentOf(const Process &P, const Snapshot &S, Symbols &Names) {
  Moment M{&P, &S, isFailedAllocation(P, S) ? "out-of-memory" : S.Reason};
  M.Table.add(P, S.Memory, &S - P.Data.Snapshots.data() + 1, Names);
  return M;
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

std::map<std::string, AllocatorTotals> RunReport::allocatorPeaks() const {
  std::map<std::string, AllocatorTotals> Sum;
  for (const Process &P : Processes) {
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

} // namespace torchtidy::confirm
