// HIP's runtime, on top of CUDA's types so that LibTorch's CUDA headers serve.
#pragma once
#include <cuda_runtime.h>

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION 60400000
#define hipStreamDefault 0
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define LIBTORCH_TIDY_GPU(Name) hip##Name
#include <libtorch-tidy/gpu/runtime.inc>

using hipDeviceProp_t = cudaDeviceProp;
using hipDataType = cudaDataType;
constexpr hipError_t hipErrorOutOfMemory = hipErrorMemoryAllocation;
enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize,
  hipDeviceAttributeComputeCapabilityMajor,
  hipDeviceAttributeComputeCapabilityMinor
};
hipError_t hipDeviceGetAttribute(int *, hipDeviceAttribute_t, int device);
template <class T> hipError_t hipHostMalloc(T **, size_t, unsigned flags = 0);
hipError_t hipHostFree(void *);

// Clang turns <<<...>>> into a call of one of these.
extern "C" {
hipError_t hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = 0);
hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
}

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(Name) Name
#define HIP_DYNAMIC_SHARED(Type, Name) extern __shared__ Type Name[];
#define hipLaunchKernelGGL(Kernel, Grid, Block, Shared, Stream, ...)           \
  Kernel<<<Grid, Block, Shared, Stream>>>(__VA_ARGS__)
