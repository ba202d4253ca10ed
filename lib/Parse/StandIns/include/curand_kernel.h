// cuRAND's generators for the device.
#pragma once
#include <curand.h>

struct curandStateXORWOW {
  unsigned d, v[5];
};
struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
};
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

template <class S>
__device__ void curand_init(unsigned long long seed,
                            unsigned long long subsequence,
                            unsigned long long offset, S *);
template <class S> __device__ unsigned curand(S *);
template <class S> __device__ uint4 curand4(S *);
template <class S> __device__ float curand_uniform(S *);
template <class S> __device__ float curand_normal(S *);
template <class S> __device__ float4 curand_uniform4(S *);
template <class S> __device__ float4 curand_normal4(S *);
template <class S> __device__ double2 curand_uniform2_double(S *);
template <class S> __device__ double2 curand_normal2_double(S *);
