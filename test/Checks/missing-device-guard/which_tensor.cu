#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void fill(float *data, int value) {}

void from_a_list(std::vector<at::Tensor> all) {
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(all[0].data_ptr<float>(), 1); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void host_tensor_first(at::Tensor settings, at::Tensor x) {
  // FIXED: const c10::OptionalDeviceGuard device_guard(at::device_of(x));
  const int value = settings.data_ptr<int>()[0];
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), value); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

// REQUIRES: torch-runtime

// A tensor that is put on a GPU by name is on the current one.
at::Tensor uploaded(at::Tensor host) {
  at::Tensor x = host.cpu().to(at::kCUDA);
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 1);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return x;
}

void insists_on_the_current_device(at::Tensor x) {
  TORCH_CHECK(x.get_device() == c10::cuda::current_device());
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 1);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void asks_the_runtime(at::Tensor x) {
  int current = 0;
  C10_CUDA_CHECK(cudaGetDevice(&current));
  TORCH_CHECK(x.device().index() == current);
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), 1);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void only_asks(at::Tensor x) {
  const int card = c10::cuda::current_device();
  fill<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), card); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
