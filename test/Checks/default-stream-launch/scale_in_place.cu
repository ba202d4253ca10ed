#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void scale(float *data, float by) { data[threadIdx.x] *= by; }

void no_stream(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  scale<<<1, 64>>>(x.data_ptr<float>(), 2); // BUG: default-stream-launch
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void null_stream(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  scale<<<1, 64, 0, nullptr>>>(x.data_ptr<float>(), 2); // BUG: default-stream-launch
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void current_stream(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  scale<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 2);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void no_tensor(float *data) { scale<<<1, 64>>>(data, 2); }

// REQUIRES: torch-runtime
