//===- Forwards.h - Forward passes and their modes --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_FORWARDS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_FORWARDS_H

#include "Operands.h"
#include <deque>

namespace torchtidy::analysis {

class Interpreter;

/// A call that turns grad mode off, or puts modules in evaluation mode.
struct Switch {
  Site At;
  Id Born = 0;
  /// Empty for grad mode.
  IdSet Modules;
  bool UnderFlag = false;
  bool Reportable = false;
};

/// Whether a script is given no tensor, as a loader or a getter is.
bool isChore(Interpreter &I, const Call &C);

class Forwards {
public:
  explicit Forwards(Interpreter &I) : I(I) {}

  /// Has `Body` run the forward pass of the module at `Module`.
  Value run(const Call &C, const Value &Module,
            llvm::function_ref<Value()> Body);
  /// Something that behaves differently in evaluation mode has run.
  void sawMode() { ModeMatters = true; }
  /// `Result` leaves `F`, which was called at `At` and began at `Start`.
  void returned(const ir::Symbol &F, const Value &Result, const ir::Node &At,
                Id Start, bool Open);
  /// Code that may need a graph has run.
  void mayTrain();
  /// Parameters of these modules may no longer need a gradient.
  void mayFreeze(const IdSet &Modules);
  bool isInside() const { return Inside; }
  Id lastPass() const { return Passes.empty() ? 0 : Passes.back().Born; }

  void setGradMode(Tri Mode, const ir::Node &At);
  /// A guard that was made at `Since` restores grad mode.
  void restoreGradMode(Id Since);
  /// The grad mode at the start of a call from code that is not visible.
  Tri resume(Tri Assumed);
  void setTraining(const IdSet &Modules, Tri Training, const ir::Node &At);

  /// A module is saved, for which code also puts it in evaluation mode.
  void saved(const Value &Module, const ir::Node &At);

  void backward(const Value &Root, const ir::Node &At);
  /// An optimizer steps. `Owners` is null if its modules are unknown.
  void stepped(const IdSet *Owners);

  void finish();

private:
  struct Pass {
    Site At;
    Id Born = 0;
    /// The graph nodes that it made.
    size_t First = 0;
    size_t Last = 0;
    Id Module = 0;
    const Switch *InEval = nullptr;
    bool ModeMatters = false;
    /// It begins a graph, rather than going on with one.
    bool Reportable = false;
    bool TrainsLater = false;
    bool IsScript = false;
    /// The calls that passed its result on, innermost first.
    llvm::SmallVector<Site, 1> Callers;
  };

  void undo(llvm::function_ref<bool(const Switch &)> Matches);
  void leak(const Switch &S, const Site &Effect);
  Log<Chain> &leaksOf(const Switch &S);

  Interpreter &I;
  std::vector<Pass> Passes;
  std::deque<Switch> Switches;
  /// The leaks from one invisible call into another, and the switches that some
  /// such call undoes.
  std::vector<std::pair<const Switch *, Site>> AcrossCalls;
  llvm::SmallPtrSet<const ir::Node *, 2> Paired;
  /// The modules that an optimizer has trained each with the owners of all that
  /// it optimised. Freezing one of those ends the entry.
  llvm::DenseMap<Id, IdSet> Trained;
  /// The first pass since the last step.
  size_t Stepped = 0;
  bool HasStepped = false;
  Id LastTraining = 0;
  Id LastBackward = 0;
  bool Inside = false;
  bool ModeMatters = false;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_FORWARDS_H
