//===- Losses.h - Notice a loss that is not finite --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_LOSSES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_LOSSES_H

#include "NodeLog.h"
#include "Threads.h"

namespace torchtidy::shim {

/// `backward` begins by calling `ones_like` on the loss. Call this as each
/// `ones_like` outside a backward pass starts.
[[gnu::noinline]] void noteSeededTensor(const at::Tensor &Tensor,
                                        ThreadState &Thread);

/// Call as each backward node starts. Needs stateMutex().
void noteDifferentiated(NodeId Node);

/// Records the losses whose values have arrived from a device. Needs
/// stateMutex().
[[gnu::noinline]] void collectLosses();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_LOSSES_H
