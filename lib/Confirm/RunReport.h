//===- RunReport.h - Everything that a run has to say -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_CONFIRM_RUNREPORT_H
#define LIBTORCH_TIDY_CONFIRM_RUNREPORT_H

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
void printMoment(const Moment &M, bool NameProcess, llvm::raw_ostream &OS);

class RunReport {
public:
  /// `FindingsFile` is only used to say whether the findings are stale.
  RunReport(std::vector<Trace> Traces, llvm::ArrayRef<Finding> Findings,
            llvm::StringRef FindingsFile, Symbols &Names);

  void printText(llvm::raw_ostream &OS) const;
  llvm::json::Object toJSON() const;

  llvm::ArrayRef<std::string> warnings() const { return Warnings; }
  /// Whether anything is confirmed or suspected, or a device was left corrupt.
  bool hasFaults() const;

private:
  void addMoments(const Process &P, Symbols &Names);
  void checkAge(llvm::ArrayRef<Finding> Findings, llvm::StringRef FindingsFile);

  std::vector<Process> Processes;
  std::vector<JudgedFinding> Judged;
  MemoryTable AtPeak;
  MemoryTable AtExit;
  std::vector<Moment> Moments;
  std::vector<std::string> Warnings;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_CONFIRM_RUNREPORT_H
