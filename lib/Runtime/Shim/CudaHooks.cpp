//===- CudaHooks.cpp - The parts that need CUDA's headers -----------------===//

#include "libtorch-tidy/Runtime/Device.h"

#include <c10/core/DeviceGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGraphsC10Utils.h>

namespace {

namespace allocator = c10::cuda::CUDACachingAllocator;

constexpr int Cuda = static_cast<int>(c10::DeviceType::CUDA);

void attach() {
  try {
    // The integer types differ between releases.
    allocator::attachOutOfMemoryObserver(
        [](auto Device, auto Requested, auto /*Total*/, auto /*Free*/) {
          libtorch_tidy_out_of_memory(Cuda, static_cast<int>(Device),
                                      static_cast<int64_t>(Requested));
        });
  } catch (const c10::Error &) { // NOLINT(bugprone-empty-catch)
    // Only the native allocator has observers. With the others, a failure is
    // still reported as an error of the operation.
  }
}

bool forbidsWaiting(int Index) {
  // The program has asked for a warning or an error at each wait.
  if (c10::cuda::warning_state().get_sync_debug_mode() !=
      c10::cuda::SyncDebugMode::L_DISABLED)
    return true;
  try {
    c10::DeviceGuard OnDevice(
        c10::Device(c10::kCUDA, static_cast<c10::DeviceIndex>(Index)));
    return c10::cuda::currentStreamCaptureStatusMayInitCtx() !=
           c10::cuda::CaptureStatus::None;
  } catch (const c10::Error &) {
    // A corrupt context fails here, and the caller meets the same error.
    return false;
  }
}

void readTotals(int Index, int64_t *Allocated, int64_t *Reserved) {
  try {
    // The first entry of each statistic sums the allocator's pools.
    auto Stats =
        allocator::getDeviceStats(static_cast<c10::DeviceIndex>(Index));
    *Allocated = Stats.allocated_bytes[0].current;
    *Reserved = Stats.reserved_bytes[0].current;
  } catch (const c10::Error &) {
    *Allocated = *Reserved = -1;
  }
}

const libtorch_tidy_device_hooks CudaHooks = {attach, forbidsWaiting,
                                              readTotals};

__attribute__((constructor)) void registerCudaHooks() {
  libtorch_tidy_set_device_hooks(Cuda, &CudaHooks);
}

} // namespace
