//===- SignalRelay.h - Pass the driver's signals on -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SIGNALRELAY_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SIGNALRELAY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <map>
#include <memory>

namespace torchtidy::confirm {

/// While one exists, the driver outlives the signals that end the program, so
/// that it can still report. Make it before any thread, and one at a time.
class SignalRelay {
public:
  static llvm::Expected<std::unique_ptr<SignalRelay>> start();
  ~SignalRelay();
  SignalRelay(const SignalRelay &) = delete;
  SignalRelay &operator=(const SignalRelay &) = delete;

  /// Returns the wait status of `Program`. Until it ends, calls `Send` for each
  /// signal that has reached the driver and not the program.
  llvm::Expected<int> waitFor(pid_t Program,
                              llvm::function_ref<void(int Signal)> Send);

private:
  SignalRelay() = default;
  void catchSignals(bool EvenIfIgnored);
  void askWitness();
  void dismissWitness();

  std::map<int, struct sigaction> Before;
  int Arrivals = -1;
  pid_t Witness = -1;
  int ToWitness = -1;
  /// When the witness last reported each signal, in milliseconds.
  std::map<int, int64_t> Witnessed;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SIGNALRELAY_H
