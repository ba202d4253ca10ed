//===- Devices.h - Allocators, streams and broken contexts ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H

#include <c10/core/Device.h>
#include <vector>

namespace c10 {
struct IValue;
} // namespace c10

namespace torchtidy::shim {

class Record;
struct Site;

/// Hooks into the CPU allocator, to learn of allocations that fail.
void watchCpuAllocator();

/// Notes the accelerators among the arguments or results of an operation.
[[gnu::noinline]] void noteDeviceUse(const c10::IValue *Values, size_t Count,
                                     const Site &Where);

/// Whether the shim may run operations on `Device` and wait for them.
bool maySynchronise(c10::Device Device);

void writeAllocatorTotals(Record &Into,
                          const std::vector<c10::Device> &Devices);

/// Call when an operation has failed. Reports each device that no longer runs
/// anything, once, with its last operations.
void diagnoseDevices();

/// Bracket a fork. A child must leave alone the backends that its parent used:
/// their contexts do not work there, and their locks may be held for ever.
void lockDevicesForFork();
void unlockDevicesAfterFork(bool InChild);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H
