//===- Marks.cpp - What observers attach to things ------------------------===//

#include "Analysis/Domain/Marks.h"

using namespace llvm;

namespace torchtidy::analysis {

static bool areAlike(const Mark *A, const Mark *B) {
  return A->Sort == B->Sort && A->Subject == B->Subject;
}

void Marks::add(Mark *New) {
  if (!New)
    return;
  if (New->Joins == Mark::Newest) {
    erase_if(All, [&](const Mark *M) {
      return areAlike(M, New) && M->Born < New->Born;
    });
    if (any_of(All, [&](const Mark *M) { return areAlike(M, New); }))
      return;
  }
  auto *At =
      partition_point(All, [&](const Mark *M) { return M->Born < New->Born; });
  if (At == All.end() || *At != New)
    All.insert(At, New);
}

void Marks::limit(size_t Most) {
  if (All.size() <= Most)
    return;
  SmallDenseMap<std::pair<const void *, Id>, size_t> Left;
  for (const Mark *M : All)
    ++Left[{M->Sort, M->Subject}];
  erase_if(All,
           [&](const Mark *M) { return Left[{M->Sort, M->Subject}]-- > Most; });
}

void Marks::join(const Marks &Other) {
  if (All == Other.All)
    return;
  const auto Survives = [](const Mark *M, const Marks &Beside) {
    return M->Joins != Mark::OnEveryPath ||
           any_of(Beside.All, [&](const Mark *O) { return areAlike(M, O); });
  };
  erase_if(All, [&](const Mark *M) { return !Survives(M, Other); });
  for (Mark *M : Other.All)
    if (Survives(M, *this))
      add(M);
}

} // namespace torchtidy::analysis
