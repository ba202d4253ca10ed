#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void halve(float *data) { data[threadIdx.x] /= 2; }

void only_waits(at::Tensor x, bool wanted) {
  const c10::cuda::CUDAGuard guard(x.device());
  if (wanted)
    halve<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: unchecked-launch
  // FIXED: { halve<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); C10_CUDA_KERNEL_LAUNCH_CHECK(); }
  C10_CUDA_CHECK(cudaDeviceSynchronize());
}

static cudaLaunchConfig_t one_block() {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 64;
  config.stream = c10::cuda::getCurrentCUDAStream();
  return config;
}

void drops_the_status(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaLaunchConfig_t config = one_block();
  cudaLaunchKernelEx(&config, halve, x.data_ptr<float>()); // BUG: unchecked-launch
}

void checks_the_status(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaLaunchConfig_t config = one_block();
  C10_CUDA_CHECK(cudaLaunchKernelEx(&config, halve, x.data_ptr<float>()));
}

// REQUIRES: torch-runtime
