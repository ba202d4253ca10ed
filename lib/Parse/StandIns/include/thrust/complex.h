// LibTorch's complex numbers convert to and from these in a CUDA source.
#pragma once
#include <complex>
#include <cuda_runtime.h>

namespace thrust {
template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  constexpr complex(T re = T(), T im = T()) : parts{re, im} {}
  template <class U> constexpr complex(const complex<U> &);
  template <class U> complex(const std::complex<U> &);
  constexpr T real() const { return parts[0]; }
  constexpr T imag() const { return parts[1]; }

private:
  T parts[2];
};

template <class T> __host__ __device__ T abs(const complex<T> &);
template <class T>
__host__ __device__ complex<T> polar(const T &, const T & = T());
#define LIBTORCH_TIDY_COMPLEX(Name)                                            \
  template <class T, class... A>                                               \
  __host__ __device__ complex<T> Name(const complex<T> &, const A &...);
LIBTORCH_TIDY_COMPLEX(conj)
LIBTORCH_TIDY_COMPLEX(proj)
LIBTORCH_TIDY_COMPLEX(exp)
LIBTORCH_TIDY_COMPLEX(log)
LIBTORCH_TIDY_COMPLEX(log10)
LIBTORCH_TIDY_COMPLEX(sqrt)
LIBTORCH_TIDY_COMPLEX(pow)
LIBTORCH_TIDY_COMPLEX(sin)
LIBTORCH_TIDY_COMPLEX(cos)
LIBTORCH_TIDY_COMPLEX(tan)
LIBTORCH_TIDY_COMPLEX(asin)
LIBTORCH_TIDY_COMPLEX(acos)
LIBTORCH_TIDY_COMPLEX(atan)
LIBTORCH_TIDY_COMPLEX(sinh)
LIBTORCH_TIDY_COMPLEX(cosh)
LIBTORCH_TIDY_COMPLEX(tanh)
LIBTORCH_TIDY_COMPLEX(asinh)
LIBTORCH_TIDY_COMPLEX(acosh)
LIBTORCH_TIDY_COMPLEX(atanh)
#undef LIBTORCH_TIDY_COMPLEX
} // namespace thrust
