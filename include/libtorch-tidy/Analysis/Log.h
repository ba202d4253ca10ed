//===- Log.h - Facts, by the line that they are about -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_ANALYSIS_LOG_H
#define LIBTORCH_TIDY_ANALYSIS_LOG_H

#include "libtorch-tidy/IR/Program.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

namespace torchtidy::analysis {

struct Site {
  const ir::Node *At = nullptr;
  const ir::Node *Statement = nullptr;
  const ir::Symbol *In = nullptr;

  explicit operator bool() const { return At != nullptr; }
  const ir::Span &span() const {
    return (At->Where.Line ? At : Statement)->Where;
  }
};

/// Equal for a line of a header in every unit, and in every instantiation.
using SiteKey = std::tuple<llvm::StringRef, unsigned, unsigned>;

inline SiteKey keyOf(const Site &S) {
  return {S.span().File, S.span().Begin, S.span().End};
}

struct Fact {
  Site At;
  /// The expression that it is about, if there is one.
  const ir::Node *Value = nullptr;
  /// The instantiations in which it holds.
  llvm::SmallPtrSet<const ir::Symbol *, 1> Functions;
};

/// Keeps the first fact about each place, unless some context excuses the
/// place.
template <class Kind> class Log {
public:
  void add(Kind New) {
    const ir::Symbol *In = New.At.In;
    Entry &E = Entries[keyOf(New.At)];
    if (!E.First)
      E.First = std::move(New);
    E.First->Functions.insert(In);
  }

  void excuse(const Site &At) { Entries[keyOf(At)].Excused = true; }

  bool isExcused(const Site &At) const {
    const auto It = Entries.find(keyOf(At));
    return It != Entries.end() && It->second.Excused;
  }

  /// In order of position.
  std::vector<const Kind *> standing() const {
    std::vector<const Kind *> All;
    for (const auto &[Where, E] : Entries)
      if (E.First && !E.Excused)
        All.push_back(&*E.First);
    return All;
  }

  void merge(Log &Other) {
    for (auto &[Where, Theirs] : Other.Entries) {
      Entry &Mine = Entries[Where];
      Mine.Excused |= Theirs.Excused;
      if (!Mine.First)
        Mine.First = std::move(Theirs.First);
      else if (Theirs.First)
        Mine.First->Functions.insert(Theirs.First->Functions.begin(),
                                     Theirs.First->Functions.end());
    }
  }

private:
  struct Entry {
    std::optional<Kind> First;
    bool Excused = false;
  };
  std::map<SiteKey, Entry> Entries;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_LOG_H
