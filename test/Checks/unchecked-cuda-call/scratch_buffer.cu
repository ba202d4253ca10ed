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

void overwritten(const at::Tensor &x, float **first, float **second) {
  cudaError_t status = cudaMalloc(first, x.nbytes()); // BUG: unchecked-cuda-call
  status = cudaMalloc(second, x.nbytes());
  C10_CUDA_CHECK(status);
}

void each_tested(const at::Tensor &x, float **first, float **second) {
  cudaError_t status = cudaMalloc(first, x.nbytes());
  C10_CUDA_CHECK(status);
  status = cudaMalloc(second, x.nbytes());
  C10_CUDA_CHECK(status);
}

bool left_pending(const at::Tensor &x, float **scratch) {
  if (cudaMalloc(scratch, x.nbytes()) != cudaSuccess) // BUG: unchecked-cuda-call
    return false;
  return true;
}

bool cleared(const at::Tensor &x, float **scratch) {
  if (cudaMalloc(scratch, x.nbytes()) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  return true;
}

cudaError_t passed_on(const at::Tensor &x, float **scratch) {
  if (const cudaError_t status = cudaMalloc(scratch, x.nbytes()))
    return status;
  return cudaSuccess;
}

// REQUIRES: torch-runtime
