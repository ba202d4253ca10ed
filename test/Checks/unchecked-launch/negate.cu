#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void negate(float *data) { data[threadIdx.x] = -data[threadIdx.x]; }

void unchecked(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  negate<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: unchecked-launch
}

void checked(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  negate<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

static void launch(const at::Tensor &x) {
  negate<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
}

void checked_by_the_caller(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  launch(x);
  TORCH_CHECK(cudaGetLastError() == cudaSuccess);
}

// REQUIRES: torch-runtime
