//===- Optimizers.h - Steps, and the clearing of gradients ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_OPTIMIZERS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_OPTIMIZERS_H

#include "Operands.h"

namespace torchtidy::analysis {

class Interpreter;

/// Goes by the order in which calls run on any path, so a clear under a
/// condition counts.
class Optimizers {
public:
  explicit Optimizers(Interpreter &I) : I(I) {}

  Value make(const Call &C);
  std::optional<Value> act(const Call &C, Action Does);
  void backward(const ir::Node &At);
  /// Any gradient may have been cleared.
  void mayClear();
  /// Parameters or an optimizer's state may have been replaced.
  void mayReload();
  /// Unknown code may keep the optimizer at `Place`, and clear it at any time.
  void handOver(const Value &Place);

private:
  struct Known {
    /// Null if the optimizer was made elsewhere.
    Site Made;
    llvm::StringRef Class;
    /// The modules and the loose tensors that it updates; empty if unknown.
    IdSet Owners;
    Id LastStep = 0;
    const ir::Node *StepsAt = nullptr;
    Id LastClear = 0;
    bool HandedOver = false;
    /// The loop in which it was made afresh, if any.
    Site RebuiltIn;
  };

  Id identify(const Value &Place);
  void step(Known &Optimizer, const Call &C);

  Interpreter &I;
  std::map<Id, Known> All;
  std::map<std::pair<const Object *, llvm::SmallVector<Key, 2>>, Id> ByAddress;
  /// The optimizer that each construction made last.
  llvm::DenseMap<const ir::Node *, Id> Latest;
  Site LastBackward;
  Id BackwardAt = 0;
  Id LastClear = 0;
  Id LastReload = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_OPTIMIZERS_H
