// CUDA's runtime, as host code sees it. The driver includes this ahead of each
// CUDA source, as nvcc does.
#pragma once
#define LIBTORCH_TIDY_STAND_IN
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 12090
#include <libtorch-tidy/gpu/language.h>
#include <libtorch-tidy/gpu/vectors.h>
#if defined(__CUDACC__) || defined(__HIP__)
#include <libtorch-tidy/gpu/device.h>
#endif
#if defined(__CUDACC__) && !defined(__HIP__)
#include <cuda.h>
#endif

#define CUDARTAPI
#define CUDART_CB
// Code passes it for a stream too, so it must be a null pointer constant.
#define cudaStreamDefault 0
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
enum cudaError : int;
struct cudaUUID_t {
  char bytes[16];
};
struct cudaDeviceProp {
  char name[256], gcnArchName[256];
  cudaUUID_t uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      reservedSharedMemPerBlock, memPitch, textureAlignment,
      texturePitchAlignment;
  int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock,
      maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3],
      maxGridSize[3], regsPerBlock, regsPerMultiprocessor, clockRate,
      memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize,
      accessPolicyMaxWindowSize, pciBusID, pciDeviceID, pciDomainID, integrated,
      canMapHostMemory, computeMode, concurrentKernels, asyncEngineCount,
      deviceOverlap, kernelExecTimeoutEnabled, unifiedAddressing, managedMemory,
      concurrentManagedAccess, pageableMemoryAccess, cooperativeLaunch,
      clusterLaunch, isMultiGpuBoard, ECCEnabled, maxTexture1D,
      maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
};

enum cudaDataType_t {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_C_16F,
  CUDA_C_8I,
  CUDA_R_8U,
  CUDA_C_8U,
  CUDA_R_32I,
  CUDA_C_32I,
  CUDA_R_32U,
  CUDA_C_32U,
  CUDA_R_16BF,
  CUDA_C_16BF,
  CUDA_R_4I,
  CUDA_R_4U,
  CUDA_R_16I,
  CUDA_R_16U,
  CUDA_R_64I,
  CUDA_R_64U,
  CUDA_R_8F_E4M3,
  CUDA_R_8F_E5M2,
  CUDA_R_8F_UE8M0,
  CUDA_R_4F_E2M1
};
using cudaDataType = cudaDataType_t;
enum cudaRoundMode {
  cudaRoundNearest,
  cudaRoundZero,
  cudaRoundPosInf,
  cudaRoundMinInf
};

#define LIBTORCH_TIDY_GPU(Name) cuda##Name
#include <libtorch-tidy/gpu/runtime.inc>

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock,
  cudaDevAttrMaxBlockDimX,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor,
  cudaDevAttrWarpSize,
  cudaDevAttrMaxRegistersPerBlock,
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrMaxBlocksPerMultiprocessor,
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrClockRate,
  cudaDevAttrMemoryClockRate,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrCooperativeLaunch,
  cudaDevAttrClusterLaunch,
  cudaDevAttrMemoryPoolsSupported
};
cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int device);

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound
};
constexpr unsigned cudaEnableDefault = 0;
cudaError_t
cudaGetDriverEntryPoint(const char *, void **, unsigned long long,
                        cudaDriverEntryPointQueryResult * = nullptr),
    cudaGetDriverEntryPointByVersion(
        const char *, void **, unsigned version, unsigned long long,
        cudaDriverEntryPointQueryResult * = nullptr);

// Clang turns <<<...>>> into a call of one of these, by the toolkit's version.
extern "C" {
cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
}
