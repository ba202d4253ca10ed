//===- Process.h - A trace in terms of the source ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_PROCESS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_PROCESS_H

#include "Symbols.h"
#include "Trace.h"

namespace torchtidy::confirm {

/// One operator called through one chain of source positions. Peeling and
/// unrolling give it several sites.
struct Call {
  std::string Op;
  bool InBackward = false;
  std::vector<SourceFrame> Frames; ///< The user's, innermost first.
  std::vector<ArgumentTypes> Dtypes;
  /// The arguments of the executions that threw.
  std::vector<ArgumentTypes> FailedWith;
  std::optional<BadIndex> Rejected;
  bool Checked = false;
  bool Unchecked = false;
  /// The container that its tensors were found in, or empty.
  std::string Holder;
  /// LibTorch allocated or copied a tensor for itself, as a module's
  /// constructor, a loader and an optimizer do.
  bool SetsUp = false;
  bool Threw = false;
  /// The process failed with its error, or just after it.
  bool WasFatal = false;
  // At the last snapshot.
  int64_t Hits = 0;
  int64_t Attached = 0;
  int64_t Consumed = 0;

  bool isLoss() const { return !Dtypes.empty() && Dtypes[0].IsLoss; }
  /// Whether its second argument only lends its type, shape or values.
  bool isConversion() const;
  /// Whether it makes a result from several tensors, as a layer does.
  bool combinesTensors() const;
  /// `file:line`, or what is known in its place.
  std::string place() const;
};

/// Every site number in `Data`'s rows and events is an index into `Calls`, and
/// a snapshot has at most one row for each call and device.
struct Process {
  Process(Trace Raw, Symbols &Names);

  Trace Data;
  /// The first is a placeholder, since site 0 means "none".
  std::vector<Call> Calls;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_PROCESS_H
