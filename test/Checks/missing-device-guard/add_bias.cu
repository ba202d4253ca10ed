#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void add(float *data, float bias) { data[threadIdx.x] += bias; }

void no_guard(at::Tensor x) {
  add<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 1); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void stream_first(at::Tensor x) {
  cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  const c10::cuda::CUDAGuard guard(x.device());
  add<<<1, 64, 0, stream>>>(x.data_ptr<float>(), 1); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

static void launch(const at::Tensor &x) {
  add<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 1);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void guard_in_the_caller(at::Tensor x) {
  const c10::cuda::OptionalCUDAGuard guard(x.device());
  launch(x);
}

void set_by_hand(at::Tensor x) {
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  launch(x);
}

// REQUIRES: torch-runtime
