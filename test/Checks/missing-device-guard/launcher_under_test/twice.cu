#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/torch.h>

__global__ void twiceKernel(float *data) { data[threadIdx.x] *= 2; }

void launchTwice(at::Tensor x) { twiceKernel<<<1, 8, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); }

void twice(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  launchTwice(x);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void onlyTested(at::Tensor x) {
  twiceKernel<<<1, 8, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: missing-device-guard unchecked-launch
}
