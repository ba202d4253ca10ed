//===- Discards.h - Results that nothing uses -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_EFFECTS_DISCARDS_H
#define LIBTORCH_TIDY_LIB_CHECKS_EFFECTS_DISCARDS_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

/// Tells of each expression in `F` whose result is thrown away.
inline void forEachDiscard(const ir::Symbol &F,
                           llvm::function_ref<void(const Site &)> Visit) {
  llvm::SmallPtrSet<const ir::Node *, 2> Probes;
  ir::walk(*F.Decl, [&](const ir::Node &S) {
    // A statement alone in a `try`, or one that lowering has given a `try` of
    // its own, is there to see whether it throws.
    if (S.Code == ir::Op::Try && S[0].Code == ir::Op::Statement)
      Probes.insert(&S[0]);
    else if (S.Code == ir::Op::Try && S[0].size() <= 2)
      Probes.insert(S[0].Children.begin(), S[0].Children.end());
    if (S.Code == ir::Op::Statement && !Probes.contains(&S))
      ir::walk(S, [&](const ir::Node &N) {
        if (N.is(ir::Discarded))
          Visit({&N, &S, &F});
      });
  });
}

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_EFFECTS_DISCARDS_H
