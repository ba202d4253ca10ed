//===- Errors.h - Operations that throw, and what follows -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_ERRORS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_ERRORS_H

#include "Threads.h"

namespace torchtidy::shim {

/// Records the error that ends the process, if it is LibTorch's.
void installErrorWatch();
/// Call as the process exits, which the program's own terminate handler may
/// have asked for.
void noteLeaving();

// These run before the program's frames are unwound, so they see everything.
[[gnu::cold, gnu::noinline]] void noteFailedOperation(ThreadState &Thread);
[[gnu::cold, gnu::noinline]] void noteFailedNode(ThreadState &Thread,
                                                 const char *Node);

/// Call as a thread with `HasFailed` starts an operation.
[[gnu::cold, gnu::noinline]] void noteGoingOn(ThreadState &Thread);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_ERRORS_H
