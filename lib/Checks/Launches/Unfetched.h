//===- Unfetched.h - Errors that CUDA keeps until asked ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_UNFETCHED_H
#define LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_UNFETCHED_H

#include "Checks/Launches/Launches.h"
#include "llvm/ADT/MapVector.h"

namespace torchtidy::checks {

/// Whether an unknown call may be a project's own helper that fetches the last
/// error. Such a one takes no more than a few words.
bool mayFetch(const Call &C);

/// Reports the calls that it is told of, unless on some path the program goes
/// on to fetch the last error.
class Unfetched {
public:
  explicit Unfetched(Watch &W);

  void add(const Call &C, llvm::function_ref<Draft()> Describe);
  /// From here on, a fetch is too late for the calls on this path.
  void expire();

private:
  struct Pending;
  struct Failure {
    Pending *Tag = nullptr;
    /// Nothing once it is fetched.
    std::optional<Draft> Fault;
  };
  void fetch(llvm::function_ref<bool(const ir::Node &)> Covers);

  Watch &W;
  /// Tells its marks from those of another check.
  const Id Owner;
  /// Those of the current call from outside.
  llvm::MapVector<const ir::Node *, Failure> Calls;
};

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_LAUNCHES_UNFETCHED_H
