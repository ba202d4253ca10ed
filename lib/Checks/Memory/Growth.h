//===- Growth.h - Holders whose graphs pile up ------------------*- C++ -*-===//
//
// A holder *grows* if it has one store's holds from two successive iterations.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_MEMORY_GROWTH_H
#define LIBTORCH_TIDY_LIB_CHECKS_MEMORY_GROWTH_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// A call on the way to a store.
struct Route {
  const Route *Outer = nullptr;
  Site At;
  const ir::Symbol *Callee = nullptr;
  Id Start = 0;
  Id End = ~Id();
  /// The numbers of the graph nodes that it made.
  size_t FirstNode = 0;
  size_t LastNode = SIZE_MAX;
  /// The histories in its arguments, each with its expression.
  llvm::SmallVector<std::pair<const GraphNode *, const ir::Node *>, 2> Given;
};

struct Growth {
  Holding::Form How = Holding::Collected;
  /// It is an autograd function's output, owned by its own node.
  bool IsCycle = false;
  Site Store;
  /// The expression of the stored tensor.
  const ir::Node *Expression = nullptr;
  bool OwnsBuffer = false;
  /// The iterations are calls from code that is not visible.
  bool AcrossCalls = false;
  /// When the iterations began.
  Id Since = 0;
  /// The calls that lead from the holder's making to the store, outermost
  /// first.
  llvm::SmallVector<const Route *, 2> Calls;
  /// If the first of those hands the tensor over, that argument.
  const ir::Node *Argument = nullptr;
  /// Where the graph begins.
  Site Cause;
  /// The backward pass that had used the graph by the iteration's end.
  Site Backward;
  /// That pass kept the graph usable.
  bool Retained = false;
  /// That pass went through the holder.
  bool UsedThroughHolder = false;
  /// Some pass goes through what this holder keeps here, or through any part.
  bool Differentiated = false;
  bool PartDifferentiated = false;
  /// The stored graph is needed later, or reaches code that is not visible.
  bool MayBeNeeded = false;
  std::vector<Site> Origins;
};

/// Tells at the end of the run of each store that was repeated or undone, and
/// of each growth.
void onGrowth(Watch &W, std::function<void(const Site &)> Exercised,
              std::function<void(const Growth &)> Observer);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_MEMORY_GROWTH_H
