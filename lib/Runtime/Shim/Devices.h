//===- Devices.h - Allocators, streams and broken contexts ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H

#include <c10/core/Device.h>
#include <string>
#include <vector>

namespace torchtidy::shim {

class Record;
struct Site;

/// Hooks into the CPU allocator, to learn of allocations that fail.
void watchCpuAllocator();

/// Notes that an operation at `Where` gave a result on an accelerator.
void noteDeviceOperation(c10::Device Device, const Site &Where);

/// Whether the shim may run operations on `Device` and wait for them.
bool maySynchronise(c10::Device Device);

void writeAllocatorTotals(Record &Into,
                          const std::vector<c10::Device> &Devices);

/// If `Device` no longer runs anything, records that and returns a message
/// that names its last operations. Otherwise returns an empty string.
std::string diagnoseDevice(c10::Device Device);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_DEVICES_H
