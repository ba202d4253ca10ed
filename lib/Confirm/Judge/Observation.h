//===- Observation.h - A fault seen in one process --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_OBSERVATION_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_OBSERVATION_H

#include "Trace/Process.h"
#include "libtorch-tidy/Report/Rules.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::confirm {

/// From the weakest to the strongest.
enum class Verdict { NotReached, NotObserved, Suspected, Confirmed };

struct Observation {
  llvm::StringRef Check;
  const Call *At = nullptr;
  /// The verdict on a finding that points here.
  Verdict OnFinding = Verdict::NotObserved;
  /// The verdict if none does. With no static evidence the bar is higher, and
  /// `NotObserved` means that nothing is reported.
  Verdict Alone = Verdict::NotObserved;
  /// For a report of its own. `{0}` is the tensor's name.
  std::string Message;
  std::string Evidence;
  llvm::json::Object Figures;
  /// Ranks observations with the same verdict.
  int64_t Bytes = 0;
  std::vector<Note> Notes;
  /// For a view, the call that made its storage. For an error, those that it
  /// passed through.
  std::vector<const Call *> Involved;
  /// For growth: it is mostly what graphs have saved.
  bool IsInGraphs = false;
};

/// Graphs that outlive their backward pass, or pile up without one.
void findRetainedGraphs(const Process &P, std::vector<Observation> &Into);

/// Small views that keep large storages alive.
void findRetainedViews(const Process &P, std::vector<Observation> &Into);

/// Wrong dtypes, shapes and indices, which a single call shows.
void findBadCalls(const Process &P, std::vector<Observation> &Into);

/// The error that ended the process, if LibTorch threw it.
void findFatalErrors(const Process &P, std::vector<Observation> &Into);

/// The first loss that was not finite, or better, where that began.
void findNonFinite(const Process &P, std::vector<Observation> &Into);

/// Lines that hold more and more, by an amount that matters.
void findMemoryGrowth(const Process &P, Symbols &Names,
                      std::vector<Observation> &Into);

/// Whether LibTorch checks the operator's plain integers on the host.
bool checksOnHost(llvm::StringRef Op);

/// A holder may also be a remark, in parentheses.
inline bool isVariableName(llvm::StringRef Holder) {
  return !Holder.empty() && !Holder.starts_with("(");
}

std::string describeShape(llvm::ArrayRef<int64_t> Shape);

/// Such as "self is Float, target is Double".
std::string describeArguments(const ArgumentTypes &Types);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_OBSERVATION_H
