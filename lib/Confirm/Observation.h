//===- Observation.h - A fault seen in one process --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_CONFIRM_OBSERVATION_H
#define LIBTORCH_TIDY_CONFIRM_OBSERVATION_H

#include "Process.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::confirm {

/// From the weakest to the strongest.
enum class Verdict { NotReached, NotObserved, Suspected, Confirmed };

namespace checks {
constexpr llvm::StringLiteral RetainedGraph = "torch-retained-graph";
constexpr llvm::StringLiteral RetainedView = "torch-retained-view";
constexpr llvm::StringLiteral LossDtypeMismatch = "torch-loss-dtype-mismatch";
constexpr llvm::StringLiteral LossShapeMismatch = "torch-loss-shape-mismatch";
constexpr llvm::StringLiteral InputDtypeMismatch = "torch-input-dtype-mismatch";
constexpr llvm::StringLiteral IndexType = "torch-index-type";
constexpr llvm::StringLiteral IndexOutOfRange = "torch-index-out-of-range";
constexpr llvm::StringLiteral MissingNoGrad = "torch-missing-no-grad";
} // namespace checks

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
};

/// Graphs that outlive their backward pass, or pile up without one.
void findRetainedGraphs(const Process &P, std::vector<Observation> &Into);

/// Small views that keep large storages alive.
void findRetainedViews(const Process &P, std::vector<Observation> &Into);

/// Wrong dtypes, shapes and indices, which a single call shows.
void findBadCalls(const Process &P, std::vector<Observation> &Into);

/// Such as "self is Float, target is Double".
std::string describeArguments(const ArgumentTypes &Types);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_CONFIRM_OBSERVATION_H
