// CUDA's bfloat16.
#pragma once
#include <cuda_fp16.h>
#include <libtorch-tidy/gpu/narrow_float.h>

struct __nv_bfloat16_raw {
  unsigned short x;
};
struct __nv_bfloat162_raw {
  unsigned short x, y;
};
struct __nv_bfloat16 {
  __nv_bfloat16() = default;
  constexpr __nv_bfloat16(const __nv_bfloat16_raw &raw) : __x(raw.x) {}
  __host__ __device__ operator __nv_bfloat16_raw() const;
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
  LIBTORCH_TIDY_NARROW_CONVERSIONS(__nv_bfloat16)
#endif

protected:
  unsigned short __x;
};
struct alignas(4) __nv_bfloat162 {
  __nv_bfloat16 x, y;
  __nv_bfloat162() = default;
  constexpr __nv_bfloat162(const __nv_bfloat16 &x, const __nv_bfloat16 &y)
      : x(x), y(y) {}
  __host__ __device__ __nv_bfloat162(const __nv_bfloat162_raw &);
  __host__ __device__ operator __nv_bfloat162_raw() const;
};
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

LIBTORCH_TIDY_NARROW_FUNCTIONS(__nv_bfloat16, bfloat16)
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
LIBTORCH_TIDY_NARROW_ARITHMETIC(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
LIBTORCH_TIDY_NARROW_ARITHMETIC(__nv_bfloat162)
#endif
