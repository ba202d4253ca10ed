// float4 and its kin, and dim3.
#pragma once

#define LIBTORCH_TIDY_VECTORS(Name, T)                                         \
  struct Name##1 { T x; };                                                     \
  struct alignas(2 * sizeof(T)) Name##2 { T x, y; };                           \
  struct Name##3 { T x, y, z; };                                               \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Name##4 {                 \
    T x, y, z, w;                                                              \
  };                                                                           \
  __host__ __device__ Name##1 make_##Name##1(T);                               \
  __host__ __device__ Name##2 make_##Name##2(T, T);                            \
  __host__ __device__ Name##3 make_##Name##3(T, T, T);                         \
  __host__ __device__ Name##4 make_##Name##4(T, T, T, T);
LIBTORCH_TIDY_VECTORS(char, signed char)
LIBTORCH_TIDY_VECTORS(uchar, unsigned char)
LIBTORCH_TIDY_VECTORS(short, short)
LIBTORCH_TIDY_VECTORS(ushort, unsigned short)
LIBTORCH_TIDY_VECTORS(int, int)
LIBTORCH_TIDY_VECTORS(uint, unsigned)
LIBTORCH_TIDY_VECTORS(long, long)
LIBTORCH_TIDY_VECTORS(ulong, unsigned long)
LIBTORCH_TIDY_VECTORS(longlong, long long)
LIBTORCH_TIDY_VECTORS(ulonglong, unsigned long long)
LIBTORCH_TIDY_VECTORS(float, float)
LIBTORCH_TIDY_VECTORS(double, double)
#undef LIBTORCH_TIDY_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
