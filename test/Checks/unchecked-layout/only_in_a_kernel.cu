// The host never asks for the size of `bias` or `scale`. Only the kernel shows which is more than one number.
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

template <class T> __global__ void shift(T *x, const T *bias, const T *scale) {
  x[threadIdx.x] = *scale + scale[0] * bias[threadIdx.x];
}

void add_bias(at::Tensor x, at::Tensor bias, at::Tensor scale) {
  TORCH_CHECK(x.is_contiguous());
  const c10::cuda::CUDAGuard guard(x.device());
  const float *factor = scale.data_ptr<float>();
  const float *offsets = bias.data_ptr<float>(); // BUG: unchecked-layout
  shift<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), offsets, factor);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
TORCH_LIBRARY(biases, m) { m.def("add_bias", add_bias); }

// REQUIRES: torch-runtime
