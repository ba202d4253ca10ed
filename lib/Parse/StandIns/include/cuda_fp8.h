// CUDA's floats of eight bits.
#pragma once
#include <cuda_bf16.h>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define LIBTORCH_TIDY_SMALL_FLOAT(Name, Storage)                               \
  struct Name {                                                                \
    Storage __x;                                                               \
    Name() = default;                                                          \
    template <class T> __host__ __device__ explicit Name(T);                   \
    template <class T> __host__ __device__ explicit operator T() const;        \
  };
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8_e4m3, __nv_fp8_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8_e5m2, __nv_fp8_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8_e8m0, __nv_fp8_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8x2_e4m3, __nv_fp8x2_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8x2_e5m2, __nv_fp8x2_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8x4_e4m3, __nv_fp8x4_storage_t)
LIBTORCH_TIDY_SMALL_FLOAT(__nv_fp8x4_e5m2, __nv_fp8x4_storage_t)
#undef LIBTORCH_TIDY_SMALL_FLOAT

__host__ __device__ __nv_fp8_storage_t
__nv_cvt_float_to_fp8(float, __nv_saturation_t, __nv_fp8_interpretation_t);
__host__ __device__ __half_raw
    __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t);
