// CUDA's half-precision floats.
#pragma once
#include <libtorch-tidy/gpu/narrow_float.h>

struct __half_raw {
  unsigned short x;
};
struct __half2_raw {
  unsigned short x, y;
};
struct __half {
  __half() = default;
  constexpr __half(const __half_raw &raw) : __x(raw.x) {}
  __host__ __device__ operator __half_raw() const;
#ifndef __CUDA_NO_HALF_CONVERSIONS__
  LIBTORCH_TIDY_NARROW_CONVERSIONS(__half)
#endif

protected:
  unsigned short __x;
};
struct alignas(4) __half2 {
  __half x, y;
  __half2() = default;
  constexpr __half2(const __half &x, const __half &y) : x(x), y(y) {}
  __host__ __device__ __half2(const __half2_raw &);
  __host__ __device__ operator __half2_raw() const;
};
using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

LIBTORCH_TIDY_NARROW_FUNCTIONS(__half, half)
#ifndef __CUDA_NO_HALF_OPERATORS__
LIBTORCH_TIDY_NARROW_ARITHMETIC(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
LIBTORCH_TIDY_NARROW_ARITHMETIC(__half2)
#endif
