#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

template <class Count> __global__ void clear(float *data, Count count) {
  for (Count i = threadIdx.x; i < count; i += blockDim.x)
    data[i] = 0;
}

void narrow(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const int count = x.numel(); // BUG: size-overflow
  clear<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), count);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void wide(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const int64_t count = x.numel();
  clear<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), count);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void narrow_after_a_check(at::Tensor x) {
  TORCH_CHECK(x.numel() < INT32_MAX);
  const c10::cuda::CUDAGuard guard(x.device());
  const int count = x.numel();
  clear<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), count);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

// REQUIRES: torch-runtime
