// What one bound function does is no excuse for another, nor is a check in another branch.
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

__global__ void twice(float* p) { p[threadIdx.x] *= 2; }

void unchecked(torch::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: unchecked-launch
}

void careful(torch::Tensor x) {
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void unguarded(torch::Tensor x) {
  twice<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void one_branch(torch::Tensor x, bool wide) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  if (wide) {
    twice<<<1, 64, 0, stream>>>(x.data_ptr<float>()); // BUG: unchecked-launch
  } else {
    twice<<<1, 32, 0, stream>>>(x.data_ptr<float>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  }
}

// A function's launches are one finding, with a fix for all.
void several(torch::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  twice<<<1, 32, 0, stream>>>(x.data_ptr<float>()); // BUG: unchecked-launch
  twice<<<2, 32, 0, stream>>>(x.data_ptr<float>());
  twice<<<3, 32, 0, stream>>>(x.data_ptr<float>());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("unchecked", &unchecked);
  m.def("careful", &careful);
  m.def("unguarded", &unguarded);
  m.def("one_branch", &one_branch);
  m.def("several", &several);
}
