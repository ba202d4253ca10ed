//===- Heap.h - The contents of a run's objects -----------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_HEAP_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_HEAP_H

#include "Analysis/Domain/Join.h"

namespace torchtidy::analysis {

/// Each branch copies it, so copies share the pages that neither has changed.
class Heap {
public:
  using Visitor = llvm::function_ref<void(const Value &)>;

  const Value *find(const Object *O) const;
  void set(const Object *O, Value V);
  /// Only for an object that dies with its scope.
  void erase(const Object *O);

  /// An object that only one of the two has is kept as it is.
  void join(const Heap &Other, const Joiner &Join);

  /// The join of what `Place` may point to.
  Value read(const Value &Place, const Joiner &Join) const;
  Value read(const Address &Target, const Joiner &Join) const;
  /// A pointer with several targets writes all of them: the paths that it
  /// stands for would otherwise each look as if they had missed the write.
  void write(const Value &Place, const Joiner &Join,
             llvm::function_ref<Value(const Value &)> Change);

  /// Rewrites every tensor handle.
  void rewrite(TensorRewriter Rewrite);
  /// Rewrites each object that differs from `Earlier`, from both contents.
  void revise(const Heap &Earlier,
              llvm::function_ref<Value(const Value &, const Value &)> Revise);

  /// Visits `V` and what it holds or points to.
  void walk(const Value &V, const Joiner &Join, Visitor Visit) const;
  /// Visits the tensors and pointers in the objects that pass `Filter`, and in
  /// the heap objects that they lead to.
  void walkObjects(llvm::function_ref<bool(const Object &)> Filter,
                   Visitor Visit) const;
  /// Likewise for every object, reachable or not.
  void walkEverything(Visitor Visit) const;

  /// About the number of objects.
  size_t size() const { return Scoped.size() + Pages.size() * PageSize; }

private:
  static constexpr unsigned PageSize = 32;
  struct Entry {
    const Object *Of = nullptr;
    Value Contents;
  };
  struct Page : llvm::RefCountedBase<Page> {
    std::array<Entry, PageSize> Entries;
  };

  Page &writable(size_t Number);
  void forEach(llvm::function_ref<void(const Entry &)> Visit) const;

  /// Locals and temporaries, oldest first.
  std::vector<Entry> Scoped;
  /// The others, by their index. A page may be null.
  std::vector<llvm::IntrusiveRefCntPtr<Page>> Pages;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_HEAP_H
