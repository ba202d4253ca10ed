//===- Verdicts.h - Join findings to what was seen --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_VERDICTS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_VERDICTS_H

#include "Observation.h"

namespace torchtidy::confirm {

struct JudgedFinding {
  Finding Subject;
  Verdict Result = Verdict::NotReached;
  std::string Evidence;
  llvm::json::Object Figures;
  /// Notes that come from the run.
  std::vector<Note> Notes;
  /// The checker did not report it.
  bool FoundAtRunTime = false;
  /// The run can say nothing about it, so it stands as `Suspected`.
  bool StaticOnly = false;
};

llvm::StringRef verdictName(Verdict V);

/// The verdict of a finding that no observation matches, from the calls that
/// ran in its statements.
void judgeByCalls(JudgedFinding &J, llvm::ArrayRef<const Call *> Calls,
                  bool Exited);
void leaveUnjudged(JudgedFinding &J, llvm::StringRef Why);

/// Returns a verdict for each of `Findings`, in order, and then the faults that
/// none of them covers. The strongest evidence from any process counts.
std::vector<JudgedFinding> judge(llvm::ArrayRef<Finding> Findings,
                                 llvm::ArrayRef<Process> Processes,
                                 Symbols &Names);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_VERDICTS_H
