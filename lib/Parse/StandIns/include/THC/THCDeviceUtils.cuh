// Only a CUDA build of LibTorch has this older name.
#pragma once
#include <ATen/cuda/DeviceUtils.cuh>
#include <c10/macros/Macros.h>

// Versions before 1.11 had these.
template <class T> __host__ __device__ T THCCeilDiv(T, T);
template <class T> __host__ __device__ T THCRoundUp(T, T);
