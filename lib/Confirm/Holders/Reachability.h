//===- Reachability.h - Tensors that nothing leads to -----------*- C++ -*-===//
//
// A leak checker's scan: any word that points into a block of the heap keeps
// that block, whatever its type. The blocks are those of glibc's malloc. All
// other writable memory counts as reached, so under another allocator nothing
// is called unreachable.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_REACHABILITY_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_REACHABILITY_H

#include "Walk.h"

namespace torchtidy::confirm {

/// Says for each of `Tensors` whether it is out of the program's reach. Returns
/// none if some thread or some memory could not be searched by `Until`.
std::optional<std::vector<bool>>
findUnreachable(llvm::ArrayRef<protocol::LiveTensor> Tensors,
                const Stacks &Threads, ProcessMemory &Memory, Deadline Until);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_REACHABILITY_H
