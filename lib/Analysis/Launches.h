//===- Launches.h - Kernel launches and waits for the device ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LAUNCHES_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LAUNCHES_H

#include "Operands.h"

namespace torchtidy::analysis {

class Interpreter;
struct Loop;

class Launches {
public:
  explicit Launches(Interpreter &I) : I(I) {}

  void launch(const Call &C);
  std::optional<Value> act(const Call &C, Action Does);
  Value makeGuard(const Call &C);
  /// Code that is not visible has run, which may check or choose the device.
  void sawUnknownCall(const Call &C);
  /// A call from code that is not visible has returned.
  void endCall();

  /// `C` brings a tensor's values to the host.
  void fetch(const Call &C, const Tensor &T);
  void endLoop(const Loop &L);

  /// Follows element counts through arithmetic and into 32 bits.
  /// A loop up to this size may well run only once.
  void mayBeOne(Id Symbol) { Singles.insert(Symbol); }
  void noteSize(const Value &Size, bool IsCount);
  void noteArithmetic(const ir::Node &E, const Value &A, const Value &B,
                      const Value &Result);
  Value narrow(const ir::Node &E, const Value &Wide);
  void useNumber(const Value &N, const ir::Node &At);

private:
  struct Size {
    bool IsCount = false;
    Site Narrowed;
  };

  const Size *sizeOf(const Value &V) const;

  Interpreter &I;
  std::vector<LaunchFault> Unchecked;
  std::vector<std::pair<Id, DeviceClash>> Fetches;
  llvm::DenseMap<Id, Size> Sizes;
  llvm::DenseSet<Id> Singles;
  Id RangeChecked = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LAUNCHES_H
