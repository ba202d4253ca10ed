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

void addSnapshot(const Process &P, const Snapshot &S, size_t Snapshots,
                 Symbols &Names, MemoryTable &Into) {
  Into.add(P, S.Memory, &S, Snapshots, Names);
  Into.addNodes(P, S, Snapshots);
}

int64_t operationsOf(const Process &P) {
  return P.Data.Snapshots.empty() ? 0 : P.Data.Snapshots.back().Ops;
}

} // namespace

Moment momentOf(const Process &P, const Snapshot &S, Symbols &Names) {
  Moment M{&P, &S, isFailedAllocation(P, S) ? "out-of-memory" : S.Reason};
  addSnapshot(P, S, &S - P.Data.Snapshots.data() + 1, Names, M.Table);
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

  // The first process in a table is the one that is charted.
  const auto Busiest = max_element(Processes, [](auto &A, auto &B) {
    return operationsOf(A) < operationsOf(B);
  });
  if (Busiest != Processes.end())
    addPeaks(*Busiest, Names);
  for (const Process &P : Processes) {
    const Trace &T = P.Data;
    if (&P != &*Busiest)
      addPeaks(P, Names);
    if (T.exitedNormally())
      addSnapshot(P, T.Snapshots.back(), T.Snapshots.size(), Names, AtExit);
    addMoments(P, Names);
    if (T.DamagedLine)
      Warnings.push_back("'" + T.Path + "' is truncated or damaged at line " +
                         std::to_string(T.DamagedLine) +
                         ", and was read up to there");
  }
}

void RunReport::addPeaks(const Process &P, Symbols &Names) {
  const std::vector<Snapshot> &All = P.Data.Snapshots;
  for (const auto &[Device, Peak] : P.Data.Peaks)
    if (Device != "cpu")
      AtPeak.add(P, Peak.Memory, nullptr, All.size(), Names);

  // Graph nodes are on the host, and only snapshots count them. With them its
  // peak may come later than that of its tensors.
  const auto Found = P.Data.Peaks.find("cpu");
  Peak Host = Found == P.Data.Peaks.end() ? Peak() : Found->second;
  const Snapshot *Nodes = nullptr;
  const Snapshot *Highest = nullptr;
  for (const Snapshot &S : All)
    if (S.HasCensus && S.Ops < Host.Ops)
      Nodes = &S;
  Host.Bytes += Nodes ? Nodes->NodeBytes : 0;
  for (const Snapshot &S : All) {
    Peak Now{S.NodeBytes};
    for (const MemoryUse &Row : S.Memory)
      if (Row.Device == "cpu")
        Now.Bytes += Now.Memory.emplace_back(Row).Bytes;
    if (Now.Bytes > Host.Bytes) {
      Host = std::move(Now);
      Highest = Nodes = &S;
    }
  }
  AtPeak.add(P, Host.Memory, Highest, All.size(), Names);
  if (Nodes)
    AtPeak.addNodes(P, *Nodes, All.size());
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
    return operationsOf(Other) > End.At->Ops;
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
  std::set<std::string> Sources;
  for (const Finding &F : Findings) {
    Sources.insert(F.Where.File);
    for (const LineRange &R : F.Origins)
      Sources.insert(R.File);
  }
  const auto Newer = find_if(Sources, [&](const std::string &Path) {
    return Modified(Path) > Written;
  });
  if (Newer != Sources.end())
    Warnings.push_back(("the findings in '" + FindingsFile +
                        "' are older than '" + displayPath(*Newer) +
                        "'; their lines may have moved, so check it again")
                           .str());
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
