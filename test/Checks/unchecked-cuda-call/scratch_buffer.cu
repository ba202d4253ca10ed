#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

float *dropped(const at::Tensor &x) {
  float *scratch = nullptr;
  cudaSetDevice(x.get_device()); // BUG: unchecked-cuda-call
  // FIXED: C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  if (x.numel())
    cudaMalloc(&scratch, x.nbytes());
  // FIXED: C10_CUDA_CHECK(cudaMalloc(&scratch, x.nbytes()));
  return scratch;
}

float *checked(const at::Tensor &x) {
  float *scratch = nullptr;
  C10_CUDA_CHECK(cudaMalloc(&scratch, x.nbytes()));
  return scratch;
}

float *fetched_afterwards(const at::Tensor &x) {
  float *scratch = nullptr;
  cudaMalloc(&scratch, x.nbytes());
  C10_CUDA_CHECK(cudaGetLastError());
  return scratch;
}

void dropped_on_purpose(const at::Tensor &x, float *scratch) {
  (void)cudaSetDevice(x.get_device());
  cudaFree(scratch);
}

// REQUIRES: torch-runtime
