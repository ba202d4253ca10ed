//===- Machine.h - The interpreter with its libraries -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_MACHINE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_MACHINE_H

#include "Analysis/Engine/Interpreter.h"
#include "Analysis/Library/Events.h"

namespace torchtidy::analysis {

/// A module that was built in view.
struct BuiltModule {
  /// Empty for a class of the user's.
  llvm::StringRef Class;
  Site At;
  /// It may have been given saved weights.
  bool Loaded = false;
};

/// Runs one entry point. The members are defined in the file named above each
/// group, and Library.h has the rest of what library calls do.
class Machine final : public Interpreter {
public:
  using Interpreter::Interpreter;

  // Dispatch.cpp
  Value callLibrary(Call &C) override;
  Value makeObject(Call &C) override;
  std::optional<Value> callDescribed(const Call &C) override;

  // Torch/Operators.cpp
  Value combine(const Call &C) override;
  /// `Sometimes` says that the call copies only if it must.
  void giveStorage(Tensor &T, const ir::Node &At, bool Sometimes = false);
  /// `T`, once the observers have seen it.
  Value produce(const Product &How, Tensor T);
  /// Something that is not followed may view the memory of `T`.
  void share(const Tensor &T);

  // Torch/RawPointers.cpp
  const Exposure &expose(const Call &C, bool IsData);
  using Interpreter::expose;

  // Torch/Autograd.cpp
  Value applyFunction(const ir::Symbol &Forward, llvm::ArrayRef<Operand> Args,
                      const ir::Node &At) override;
  void endGuard(const Record &Guard) override;

  // Torch/Modules.cpp
  Id newModule(llvm::StringRef Class, const ir::Node &At) override;
  /// Null unless it was built in view.
  const BuiltModule *built(Id Module) const;
  void mayLoad(const IdSet &Modules);
  /// From now on, these count as built elsewhere.
  void disown(const IdSet &Modules);

  // Torch/Parameters.cpp
  bool isFrozen(const Value &Module) const override;
  void mayChangeModules(const Value &V) override;
  void mayFreeze(const Value &V) override;

  // Torch/Layers.cpp
  Value forwardUnseen(const Call &C, const Value &Module) override;

  // Torch/Forwards.cpp
  Value runForward(const Call &C, const Value &Module,
                   llvm::function_ref<Value()> Body) override;
  bool isInForwardPass() const { return InPass; }
  const std::deque<ForwardPass> &passes() const { return Passes; }
  Id lastPass() const { return Passes.empty() ? 0 : Passes.back().Born; }
  /// The number of the first pass that the next step may train on.
  size_t firstUnstepped() const { return Unstepped; }
  bool isTrainedOn(const ForwardPass &Pass) const {
    return Histories.usage(Pass.First, Pass.Last).Differentiated;
  }
  /// Something that behaves differently in evaluation mode has run.
  void sawMode() { ModeMatters = true; }
  void setGradMode(Tri Mode, const ir::Node &At);
  void setTraining(const IdSet &Modules, Tri Training, const ir::Node &At);
  /// Parameters of these modules may no longer need a gradient.
  void freeze(const IdSet &Modules);
  /// An optimizer steps.
  void learn(const IdSet &Owners);

  // Torch/Optimizers.cpp
  Optimizer &newOptimizer() const;
  /// Null if `Place` may hold any of several.
  const Optimizer *optimizerAt(const Value &Place) const;

  LibraryEvents OnLibrary;
  /// The function whose argument is to be described, and who is told.
  llvm::StringRef Probe;
  Event<const Call &> Probed;

private:
  void undo(llvm::function_ref<bool(const Switch &)> Matches);
  void turnOff(IdSet Modules, const ir::Node &At);

  std::deque<Storage> Storages;
  std::deque<Exposure> Exposures;
  llvm::DenseMap<Id, BuiltModule> Modules;

  std::deque<ForwardPass> Passes;
  std::deque<Switch> Switches;
  /// The modules that an optimizer has trained, each with the owners of all
  /// that it optimised. Freezing one of those ends the entry.
  std::map<Id, IdSet> Trained;
  size_t Unstepped = 0;
  bool HasStepped = false;
  bool InPass = false;
  bool ModeMatters = false;

  mutable std::map<Id, Optimizer> Optimizers;
  /// Those that were made elsewhere.
  mutable std::map<std::pair<const Object *, llvm::SmallVector<Key, 2>>, Id>
      OptimizersByAddress;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_MACHINE_H
