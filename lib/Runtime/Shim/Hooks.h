//===- Hooks.h - The shim's entry points into LibTorch ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_HOOKS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_HOOKS_H

namespace torchtidy::shim {

/// Observes every operation and backward node, on every thread.
void installObserver();

/// Checks indices before the kernels that take them.
void installIndexGuard();

bool hasPython();
/// Call before operations in a process that has Python, until it returns true.
[[gnu::cold, gnu::noinline]] bool adaptToPython();

/// Call before each operation. Gives the child of a fork its own trace, and
/// returns false once the process is exiting.
bool processIsObserved();

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_HOOKS_H
