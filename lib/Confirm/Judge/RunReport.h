//===- RunReport.h - Everything that a run has to say -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_RUNREPORT_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_RUNREPORT_H

#include "MemoryTable.h"
#include "Verdicts.h"

namespace torchtidy::confirm {

/// The memory of one process when something happened to it.
struct Moment {
  const Process *In = nullptr;
  const Snapshot *At = nullptr;
  /// The snapshot's reason, or "last" for the end of an unfinished trace.
  std::string Reason;
  MemoryTable Table;
};

Moment momentOf(const Process &P, const Snapshot &S, Symbols &Names);

class RunReport {
public:
  /// `FindingsFile` is only used to say whether the findings are stale.
  RunReport(std::vector<Trace> Traces, llvm::ArrayRef<Finding> Findings,
            llvm::StringRef FindingsFile, Symbols &Names);

  /// The highest totals that each allocator reported, summed over processes.
  std::map<std::string, AllocatorTotals> allocatorPeaks() const;

  std::vector<Process> Processes;
  std::vector<JudgedFinding> Judged;
  MemoryTable AtPeak;
  MemoryTable AtExit;
  std::vector<Moment> Moments;
  std::vector<std::string> Warnings;

private:
  void addPeaks(const Process &P, Symbols &Names);
  void addMoments(const Process &P, Symbols &Names);
  void checkAge(llvm::ArrayRef<Finding> Findings, llvm::StringRef FindingsFile);
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_RUNREPORT_H
