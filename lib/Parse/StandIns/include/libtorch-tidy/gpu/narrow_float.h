// What half and bfloat16 have in common.
#pragma once
#include <cuda_runtime.h>

#define LIBTORCH_TIDY_NARROW_ARITHMETIC(T)                                     \
  __host__ __device__ T operator+(const T &, const T &),                       \
  operator-(const T &, const T &), operator*(const T &, const T &),            \
                                   operator/(const T &, const T &),            \
                                   operator-(const T &),                       \
      &operator+=(T &, const T &), &operator-=(T &, const T &),                \
      &operator*=(T &, const T &), &operator/=(T &, const T &);                \
  __host__ __device__ bool operator==(const T &, const T &),                   \
  operator!=(const T &, const T &), operator<(const T &, const T &),           \
                                    operator>(const T &, const T &),           \
                                    operator<=(const T &, const T &),          \
                                    operator>=(const T &, const T &);

#define LIBTORCH_TIDY_NARROW_CONVERSIONS(T)                                    \
  __host__ __device__ T(float);                                                \
  __host__ __device__ T(double);                                               \
  template <class I, class = decltype(I() % 1)> __host__ __device__ T(I);      \
  __host__ __device__ operator float() const;

// `Name` is the type's part in its functions' names.
#define LIBTORCH_TIDY_NARROW_FUNCTIONS(T, Name)                                \
  __host__ __device__ T __float2##Name(float), __float2##Name##_rn(float),     \
      __float2##Name##_rz(float), __double2##Name(double),                     \
      __int2##Name##_rn(int), __uint2##Name##_rn(unsigned),                    \
      __ushort_as_##Name(unsigned short), __short_as_##Name(short),            \
      __low2##Name(T##2), __high2##Name(T##2), __hadd(T, T), __hsub(T, T),     \
      __hmul(T, T), __hdiv(T, T), __hfma(T, T, T), __hneg(T), __habs(T),       \
      __hmax(T, T), __hmin(T, T);                                              \
  __host__ __device__ T##2 make_##Name##2(T, T), __halves2##Name##2(T, T),     \
      __##Name##2##Name##2(T), __float2##Name##2_rn(float),                    \
      __floats2##Name##2_rn(float, float), __float22##Name##2_rn(float2),      \
      __hadd2(T##2, T##2), __hsub2(T##2, T##2), __hmul2(T##2, T##2),           \
      __hfma2(T##2, T##2, T##2);                                               \
  __host__ __device__ float __##Name##2float(T), __low2float(T##2),            \
      __high2float(T##2);                                                      \
  __host__ __device__ float2 __##Name##22float2(T##2);                         \
  __host__ __device__ unsigned short __##Name##_as_ushort(T);                  \
  __host__ __device__ short __##Name##_as_short(T);                            \
  __host__ __device__ bool __heq(T, T), __hne(T, T), __hlt(T, T), __hgt(T, T), \
      __hle(T, T), __hge(T, T), __hisnan(T);
