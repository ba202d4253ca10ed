//===- Stores.h - Whether a finding's store is the one that ran -*- C++ -*-===//
//
// Storing a tensor runs no operation. When a kept tensor could have reached
// several stores, the run has two clues: the operations around each store, and
// the variable that the tensor was found in.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_STORES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_STORES_H

#include "Trace/Process.h"

namespace torchtidy::confirm {

/// Whether an operation ran that cannot run without the statement at `Where`.
bool hasSurelyRun(const Position &Where, llvm::ArrayRef<Process> Processes,
                  SourceText &Sources);

/// How many parts of `Holder`, such as "agent.memory", the statements of `F`
/// name. 0 unless they name the last. Of a list of holders, the best counts.
int holderLikeness(const Finding &F, llvm::StringRef Holder,
                   SourceText &Sources);

/// A program built on another machine, or with a prefix map, names files that
/// are not here.
bool isSameFile(llvm::StringRef A, llvm::StringRef B);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_STORES_H
