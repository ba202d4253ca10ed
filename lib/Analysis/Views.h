//===- Views.h - Storages and who holds them --------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_VIEWS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_VIEWS_H

#include "Execution.h"

namespace torchtidy::analysis {

struct Storage {
  Id Born = 0;
  Site At;
  std::optional<int64_t> Elements;
  unsigned ElementBytes = 0;
  /// The variable that first held all of it.
  llvm::StringRef Name;
  /// Code that is not visible may hold it.
  bool Shared = false;
  bool Written = false;
  /// Where a holder of most of it was last overwritten.
  Site Released;
  Id ReleasedAt = 0;
  bool WasReset = false;
};

/// A loop that goes along a dimension, and the part of it that one step takes.
using Sweep = std::pair<Id, float>;

/// What a view takes of its operand.
struct Cut {
  /// It is 1 unless the view is known, or very likely, to be smaller.
  float Share = 1;
  /// The program asked for that part of a size, so the size is not just a few.
  bool Proportional = false;
  llvm::SmallVector<Sweep, 1> Sweeps;
  /// For an operator that returns a list of views, how many.
  std::optional<float> Pieces;
};

struct View {
  Storage *Of = nullptr;
  Id Born = 0;
  Site At;
  /// An estimate of the part of the storage that it covers.
  float Share = 1;
  std::optional<int64_t> Elements;
  /// One of the pieces in the list that `split` or the like returned.
  bool Listed = false;
  bool Proportional = false;
  llvm::SmallVector<Sweep, 1> Sweeps;
};

struct Keep {
  PinnedView::Form How = PinnedView::Stored;
  Site At;
  Id Born = 0;
  const ir::Node *Value = nullptr;
  /// A later statement is the better place to act.
  bool Superseded = false;
  bool Reportable = false;
  /// A variable gets it in some iterations only, and has it during the rest.
  bool Lingers = false;
  /// Its holder is declared in the body of a loop.
  bool PerIteration = false;
};

class Views {
public:
  explicit Views(Execution &X) : X(X) {}

  void allocate(Tensor &T, const ir::Node &At);
  /// Makes `T` a view of a part of what it viewed.
  void narrow(Tensor &T, const Cut &Part, const ir::Node &At);
  /// One element of a list of pieces.
  Value pick(const Value &V);

  static void written(const Tensor &T);
  static void share(const Tensor &T);
  static void copied(const Tensor &T);
  static void name(const Value &V, llvm::StringRef Name);
  /// Notes that a holder of `Old` is given `New` instead.
  void release(const Value &Old, const Value &New, const ir::Node &At);

  /// Marks the small views in `V` as kept by `At`. `Collects` says that the
  /// holder keeps earlier values too, and `HolderBorn` when it was made.
  Value keep(const Value &V, PinnedView::Form How, const ir::Node &At,
             bool Collects = false, Id HolderBorn = 0);
  /// For the result of a call that began at `Start`, whose locals are about to
  /// die. `Open` says that callers which are not visible get such a result too.
  Value returned(const Value &Result, Id Start, bool Open);
  /// Looks for pinned storages among those that the objects `Dying` hold, or
  /// among all if that is empty. `Extra` is a holder outside the state.
  void findPinned(llvm::ArrayRef<const Object *> Dying, const Value &Extra);

  /// Hands what was found to the observations.
  void finish();

private:
  struct Holder {
    ViewRef Ref;
    GraphNode *History = nullptr;
    bool Attached = false;
  };
  using Holders = llvm::SmallVector<Holder, 2>;
  using Census = std::map<Id, Holders>;

  void enrol(const Value &V, Census &Out) const;
  /// All that hold the storages in `Wanted`, or any storage if it is null,
  /// leaving out the variables made after `Before`.
  Census census(const Census *Wanted, const Value &Extra, Id Before = ~Id());
  static std::optional<float> pinnedShare(const Holders &All);
  void record(const Holders &All, float Covered, bool WithLocals);

  struct Sighting {
    Holder By;
    PinnedView What;
  };

  Execution &X;
  std::deque<Storage> Storages;
  std::deque<View> AllViews;
  std::deque<Keep> Keeps;
  std::vector<Sighting> Found;
  bool AnySmall = false;
};

/// Nothing unless every dimension is a constant.
std::optional<int64_t> elementCount(const Shape &Sizes);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_VIEWS_H
