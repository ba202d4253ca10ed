// HIP's name for c10's allocator.
#pragma once
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/hip/HIPStream.h>

namespace c10::hip::HIPCachingAllocator {
using namespace cuda::CUDACachingAllocator;
using HIPAllocator = CUDAAllocator;
} // namespace c10::hip::HIPCachingAllocator
