//===- Launch.h - Run a program under the stub ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_LAUNCH_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_LAUNCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace torchtidy::confirm {

struct Outcome {
  /// As a shell gives it: 128 plus the number of a fatal signal.
  int Status = 0;
  int Signal = 0;
  /// A process was stopped because it could not be observed.
  bool Refused = false;
  /// Each trace that a process started, and whether it lost a record.
  std::map<std::string, bool> Traces;
};

/// Runs `Command` to its end, with the caller's terminal and streams. Its
/// processes write their traces into `TraceFolder`.
llvm::Expected<Outcome> launch(llvm::ArrayRef<std::string> Command,
                               const std::string &TraceFolder,
                               const std::string &TorchPrefix);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_LAUNCH_H
