//===- Join.h - Joining values, and their parts -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_JOIN_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_JOIN_H

#include "Analysis/Domain/Value.h"

namespace torchtidy::analysis {

/// Joins values, keeping what either may hold (graphs, storages) and only what
/// both are known to be (dtypes, shapes, numbers).
class Joiner {
public:
  explicit Joiner(GraphMerger Merge) : MergeGraphs(std::move(Merge)) {}

  Value operator()(const Value &A, const Value &B) const;

  /// The part of `V` that `K` leads to.
  Value part(const Value &V, const Key &K) const;
  /// `V` with that part replaced by what `Change` makes of it.
  Value update(const Value &V, llvm::ArrayRef<Key> Path,
               llvm::function_ref<Value(const Value &)> Change) const;

private:
  void limit(Record &R) const;
  Value weaken(const Value &V) const;
  Record records(const Record &A, const Record &B) const;
  Value part(const Record &R, const Key &K) const;
  void store(Record &R, const Key &K, Value V) const;

  GraphMerger MergeGraphs;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_JOIN_H
