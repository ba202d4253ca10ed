// What one bound function does is no excuse for another, nor is a check in another branch.
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void twice(float* p) { p[threadIdx.x] *= 2; }

void unchecked(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  twice<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: unchecked-launch
}

void careful(at::Tensor x) {
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  twice<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void unguarded(at::Tensor x) {
  twice<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>()); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void one_branch(at::Tensor x, bool wide) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  if (wide) {
    twice<<<1, 64, 0, stream>>>(x.data_ptr<float>()); // BUG: unchecked-launch
  } else {
    twice<<<1, 32, 0, stream>>>(x.data_ptr<float>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  }
}

// A function's launches are one finding, with a fix for all.
void several(at::Tensor x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  twice<<<1, 32, 0, stream>>>(x.data_ptr<float>()); // BUG: unchecked-launch
  twice<<<2, 32, 0, stream>>>(x.data_ptr<float>());
  twice<<<3, 32, 0, stream>>>(x.data_ptr<float>());
}

template <class F> void bind(const char* name, F function);

void bind_all() {
  bind("unchecked", &unchecked);
  bind("careful", &careful);
  bind("unguarded", &unguarded);
  bind("one_branch", &one_branch);
  bind("several", &several);
}
