//===- Basics.h - Identities, truth values and places -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_BASICS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_BASICS_H

#include "libtorch-tidy/IR/Program.h"
#include "llvm/ADT/STLExtras.h"

namespace torchtidy::analysis {

/// Identities come from one clock, so a smaller one is older. Zero is none.
using Id = uint32_t;
/// Sorted.
using IdSet = llvm::SmallVector<Id, 2>;

inline bool intersects(const IdSet &A, const IdSet &B) {
  return llvm::any_of(A, [&](Id I) { return llvm::binary_search(B, I); });
}

inline void unite(IdSet &Into, const IdSet &From) {
  if (std::includes(Into.begin(), Into.end(), From.begin(), From.end()))
    return;
  IdSet Both;
  std::set_union(Into.begin(), Into.end(), From.begin(), From.end(),
                 std::back_inserter(Both));
  Into = std::move(Both);
}

class Clock {
public:
  Id tick() { return ++Time; }

private:
  Id Time = 1;
};

enum class Tri : uint8_t { No, Maybe, Yes };
inline Tri join(Tri A, Tri B) { return A == B ? A : Tri::Maybe; }

/// `A` if the two agree, and otherwise the type's "unknown".
template <class T> T agreed(const T &A, const T &B) { return A == B ? A : T(); }

/// A place in the program. In a fact it is history: notes show it, and no
/// result depends on it.
struct Site {
  const ir::Node *At = nullptr;
  const ir::Node *Statement = nullptr;
  const ir::Symbol *In = nullptr;

  explicit operator bool() const { return At != nullptr; }
  const ir::Span &span() const {
    return (At->Where.Line ? At : Statement)->Where;
  }
};

/// The one that comes first in the source, so that the order of a branch's arms
/// does not matter.
inline Site earlier(const Site &A, const Site &B) {
  return !A || (B && B.span().Line < A.span().Line) ? B : A;
}

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_BASICS_H
