//===- Marks.h - What observers attach to things ----------------*- C++ -*-===//
//
// An observer can put marks on a tensor, or on the path that the run is on. The
// engine copies and joins them with what they are on, and never looks inside.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_MARKS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_MARKS_H

#include "Analysis/Domain/Basics.h"

namespace torchtidy::analysis {

struct Mark {
  /// What becomes of the marks of one kind and subject where two paths meet.
  enum Joining : uint8_t {
    OnSomePath,  ///< All are kept.
    OnEveryPath, ///< They are kept if both paths have one.
    Newest,      ///< Only the newest is kept.
  };

  Mark() = default;
  Mark(const Mark &) = default;
  Mark &operator=(const Mark &) = default;
  virtual ~Mark() = default;

  template <class T> static const void *kindOf() {
    static const char Unique = 0;
    return &Unique;
  }

  const void *Sort = nullptr;
  Joining Joins = OnSomePath;
  Id Born = 0;
  /// Tells apart the marks of one kind that are about different things.
  Id Subject = 0;
};

class Marks {
public:
  /// Oldest first.
  template <class T> auto all() const {
    return llvm::map_range(
        llvm::make_filter_range(
            All, [](const Mark *M) { return M->Sort == Mark::kindOf<T>(); }),
        [](Mark *M) { return static_cast<T *>(M); });
  }
  /// The newest of its kind and subject, or null.
  template <class T> T *find(Id Subject = 0) const {
    for (Mark *M : llvm::reverse(All))
      if (M->Sort == Mark::kindOf<T>() && M->Subject == Subject)
        return static_cast<T *>(M);
    return nullptr;
  }

  /// Does nothing for null.
  void add(Mark *New);
  template <class T> void copy(const Marks &From) {
    for (T *M : From.all<T>())
      add(M);
  }
  /// Replaces each mark of a kind with what `Change` returns; null removes it.
  template <class T> void change(llvm::function_ref<T *(T &)> Change) {
    for (T *Old : llvm::to_vector<4>(all<T>()))
      if (T *New = Change(*Old); New != Old) {
        llvm::erase(All, Old);
        add(New);
      }
  }
  template <class T> void clear() {
    change<T>([](T &) { return nullptr; });
  }
  bool empty() const { return All.empty(); }

  void join(const Marks &Other);
  /// Keeps only the newest of each kind and subject.
  void limit(size_t Most);
  bool operator==(const Marks &O) const { return All == O.All; }

private:
  llvm::SmallVector<Mark *, 2> All;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_MARKS_H
