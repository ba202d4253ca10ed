// The device's built-ins. Kernels' bodies are skipped, so only lambdas and
// functions for both sides name them. They are templates, which cannot clash
// with a project's own overloads.
#pragma once

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

#define LIBTORCH_TIDY_GIVES(Result, Name)                                      \
  template <class... A> __host__ __device__ Result Name(A...);
#define LIBTORCH_TIDY_LIKE_FIRST(Name)                                         \
  template <class T, class... A> __host__ __device__ T Name(T, A...);
#define LIBTORCH_TIDY_LIKE_SECOND(Name)                                        \
  template <class T, class... A> __device__ T Name(unsigned, T, A...);
#define LIBTORCH_TIDY_LIKE_POINTEE(Name)                                       \
  template <class T, class... A> __device__ T Name(const volatile T *, A...);

LIBTORCH_TIDY_GIVES(void, __syncwarp)
LIBTORCH_TIDY_GIVES(void, __threadfence)
LIBTORCH_TIDY_GIVES(void, __threadfence_block)
LIBTORCH_TIDY_GIVES(void, __threadfence_system)
LIBTORCH_TIDY_GIVES(void, __nanosleep)
LIBTORCH_TIDY_GIVES(void, __trap)
LIBTORCH_TIDY_GIVES(void, __sincosf)
LIBTORCH_TIDY_GIVES(int, __syncthreads_or)
LIBTORCH_TIDY_GIVES(int, __syncthreads_and)
LIBTORCH_TIDY_GIVES(int, __syncthreads_count)
LIBTORCH_TIDY_GIVES(int, __any_sync)
LIBTORCH_TIDY_GIVES(int, __all_sync)
LIBTORCH_TIDY_GIVES(int, __popc)
LIBTORCH_TIDY_GIVES(int, __popcll)
LIBTORCH_TIDY_GIVES(int, __clz)
LIBTORCH_TIDY_GIVES(int, __clzll)
LIBTORCH_TIDY_GIVES(int, __ffs)
LIBTORCH_TIDY_GIVES(int, __ffsll)
LIBTORCH_TIDY_GIVES(int, __mul24)
LIBTORCH_TIDY_GIVES(int, __dp4a)
LIBTORCH_TIDY_GIVES(int, __float_as_int)
LIBTORCH_TIDY_GIVES(int, __float2int_rn)
LIBTORCH_TIDY_GIVES(int, __float2int_rz)
LIBTORCH_TIDY_GIVES(int, __float2int_rd)
LIBTORCH_TIDY_GIVES(int, __float2int_ru)
LIBTORCH_TIDY_GIVES(unsigned, __activemask)
LIBTORCH_TIDY_GIVES(unsigned, __ballot_sync)
LIBTORCH_TIDY_GIVES(unsigned, __brev)
LIBTORCH_TIDY_GIVES(unsigned, __byte_perm)
LIBTORCH_TIDY_GIVES(unsigned, __umulhi)
LIBTORCH_TIDY_GIVES(unsigned, __float_as_uint)
LIBTORCH_TIDY_GIVES(unsigned, __float2uint_rn)
LIBTORCH_TIDY_GIVES(long long, clock64)
LIBTORCH_TIDY_GIVES(long long, __double_as_longlong)
LIBTORCH_TIDY_GIVES(unsigned long long, __umul64hi)
LIBTORCH_TIDY_GIVES(size_t, __cvta_generic_to_shared)
LIBTORCH_TIDY_GIVES(float, rsqrtf)
LIBTORCH_TIDY_GIVES(float, rcbrtf)
LIBTORCH_TIDY_GIVES(float, erfinvf)
LIBTORCH_TIDY_GIVES(float, normcdff)
LIBTORCH_TIDY_GIVES(float, sinpif)
LIBTORCH_TIDY_GIVES(float, cospif)
LIBTORCH_TIDY_GIVES(float, __expf)
LIBTORCH_TIDY_GIVES(float, __logf)
LIBTORCH_TIDY_GIVES(float, __log2f)
LIBTORCH_TIDY_GIVES(float, __powf)
LIBTORCH_TIDY_GIVES(float, __sinf)
LIBTORCH_TIDY_GIVES(float, __cosf)
LIBTORCH_TIDY_GIVES(float, __fdividef)
LIBTORCH_TIDY_GIVES(float, __saturatef)
LIBTORCH_TIDY_GIVES(float, __frcp_rn)
LIBTORCH_TIDY_GIVES(float, __frsqrt_rn)
LIBTORCH_TIDY_GIVES(float, __fsqrt_rn)
LIBTORCH_TIDY_GIVES(float, __fmaf_rn)
LIBTORCH_TIDY_GIVES(float, __fadd_rn)
LIBTORCH_TIDY_GIVES(float, __fmul_rn)
LIBTORCH_TIDY_GIVES(float, __int_as_float)
LIBTORCH_TIDY_GIVES(float, __uint_as_float)
LIBTORCH_TIDY_GIVES(float, __int2float_rn)
LIBTORCH_TIDY_GIVES(double, __longlong_as_double)
LIBTORCH_TIDY_LIKE_FIRST(rsqrt)
LIBTORCH_TIDY_LIKE_FIRST(erfinv)
LIBTORCH_TIDY_LIKE_FIRST(normcdf)
LIBTORCH_TIDY_LIKE_SECOND(__shfl_sync)
LIBTORCH_TIDY_LIKE_SECOND(__shfl_up_sync)
LIBTORCH_TIDY_LIKE_SECOND(__shfl_down_sync)
LIBTORCH_TIDY_LIKE_SECOND(__shfl_xor_sync)
LIBTORCH_TIDY_LIKE_POINTEE(__ldg)
LIBTORCH_TIDY_LIKE_POINTEE(__ldcs)
LIBTORCH_TIDY_LIKE_POINTEE(__ldcg)
LIBTORCH_TIDY_LIKE_POINTEE(atomicAdd)
LIBTORCH_TIDY_LIKE_POINTEE(atomicSub)
LIBTORCH_TIDY_LIKE_POINTEE(atomicExch)
LIBTORCH_TIDY_LIKE_POINTEE(atomicMin)
LIBTORCH_TIDY_LIKE_POINTEE(atomicMax)
LIBTORCH_TIDY_LIKE_POINTEE(atomicInc)
LIBTORCH_TIDY_LIKE_POINTEE(atomicDec)
LIBTORCH_TIDY_LIKE_POINTEE(atomicCAS)
LIBTORCH_TIDY_LIKE_POINTEE(atomicAnd)
LIBTORCH_TIDY_LIKE_POINTEE(atomicOr)
LIBTORCH_TIDY_LIKE_POINTEE(atomicXor)
#ifdef __HIP__
__device__ void __syncthreads();
#endif

// The C library's functions, which the device has too.
#define LIBTORCH_TIDY_MATH(Name)                                               \
  template <class... A> __device__ float Name##f(A...);                        \
  template <class... A> __device__ double Name(A...);
LIBTORCH_TIDY_MATH(exp)
LIBTORCH_TIDY_MATH(exp2)
LIBTORCH_TIDY_MATH(expm1)
LIBTORCH_TIDY_MATH(log)
LIBTORCH_TIDY_MATH(log2)
LIBTORCH_TIDY_MATH(log1p)
LIBTORCH_TIDY_MATH(sqrt)
LIBTORCH_TIDY_MATH(pow)
LIBTORCH_TIDY_MATH(sin)
LIBTORCH_TIDY_MATH(cos)
LIBTORCH_TIDY_MATH(tan)
LIBTORCH_TIDY_MATH(tanh)
LIBTORCH_TIDY_MATH(atan2)
LIBTORCH_TIDY_MATH(erf)
LIBTORCH_TIDY_MATH(fabs)
LIBTORCH_TIDY_MATH(floor)
LIBTORCH_TIDY_MATH(ceil)
LIBTORCH_TIDY_MATH(round)
LIBTORCH_TIDY_MATH(rint)
LIBTORCH_TIDY_MATH(fmin)
LIBTORCH_TIDY_MATH(fmax)
LIBTORCH_TIDY_MATH(fmod)
LIBTORCH_TIDY_MATH(fma)
LIBTORCH_TIDY_MATH(copysign)
#undef LIBTORCH_TIDY_MATH
template <class A, class B> __device__ decltype(A() + B()) min(A, B);
template <class A, class B> __device__ decltype(A() + B()) max(A, B);
template <class... A> __device__ int printf(const char *, A...);
template <class... A> __device__ void __assert_fail(A...);

#undef LIBTORCH_TIDY_GIVES
#undef LIBTORCH_TIDY_LIKE_FIRST
#undef LIBTORCH_TIDY_LIKE_SECOND
#undef LIBTORCH_TIDY_LIKE_POINTEE
