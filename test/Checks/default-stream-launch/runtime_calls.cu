#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void count(float *total) { atomicAdd(total, 1.f); }

void stray_memset(at::Tensor total) {
  const c10::cuda::CUDAGuard guard(total.device());
  C10_CUDA_CHECK(cudaMemsetAsync(total.data_ptr(), 0, 4)); // BUG: default-stream-launch
  // FIXED: C10_CUDA_CHECK(cudaMemsetAsync(total.data_ptr(), 0, 4, c10::cuda::getCurrentCUDAStream()));
  count<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void stray_event(at::Tensor total, cudaEvent_t done) {
  const c10::cuda::CUDAGuard guard(total.device());
  count<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  C10_CUDA_CHECK(cudaEventRecord(done)); // BUG: default-stream-launch
}

void blocking_copy(at::Tensor total, float *host) {
  C10_CUDA_CHECK(cudaMemcpy(host, total.data_ptr(), 4, cudaMemcpyDeviceToHost)); // BUG: default-stream-launch
}

void blocking_copy_after_waiting(at::Tensor total, float *host) {
  c10::cuda::getCurrentCUDAStream().synchronize();
  C10_CUDA_CHECK(cudaMemcpy(host, total.data_ptr(), 4, cudaMemcpyDeviceToHost));
}

void by_another_name(at::Tensor total) {
  const c10::cuda::CUDAGuard guard(total.device());
  count<<<1, 32, 0, cudaStreamPerThread>>>(total.data_ptr<float>()); // BUG: default-stream-launch
  // FIXED: count<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  count<<<1, 32, 0, c10::cuda::getDefaultCUDAStream()>>>(total.data_ptr<float>());
  // FIXED: count<<<1, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(total.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

static void third(float *total) {
  void *arguments[] = {&total};
  C10_CUDA_CHECK(cudaLaunchKernel((void *)count, 1, 32, arguments, 0, nullptr)); // BUG: default-stream-launch
  // FIXED: C10_CUDA_CHECK(cudaLaunchKernel((void *)count, 1, 32, arguments, 0, c10::cuda::getCurrentCUDAStream()));
}
static void second(float *total) { third(total); }
static void first(float *total) { second(total); }

void far_below(at::Tensor total) {
  const c10::cuda::CUDAGuard guard(total.device());
  first(total.data_ptr<float>());
}

// REQUIRES: torch-runtime

// The tensor is on the host's side, so PyTorch has no work on it to race with.
void staged(at::Tensor host, float *device) {
  C10_CUDA_CHECK(cudaMemcpy(device, host.data_ptr(), 4, cudaMemcpyHostToDevice));
  C10_CUDA_CHECK(cudaMemcpy(host.data_ptr(), device, 4, cudaMemcpyDeviceToHost));
}

void between_two_synchronisations(at::Tensor total) {
  const c10::cuda::CUDAGuard guard(total.device());
  C10_CUDA_CHECK(cudaDeviceSynchronize());
  count<<<1, 32>>>(total.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  C10_CUDA_CHECK(cudaDeviceSynchronize());
}

void after_one_synchronisation(at::Tensor total) {
  const c10::cuda::CUDAGuard guard(total.device());
  C10_CUDA_CHECK(cudaDeviceSynchronize());
  count<<<1, 32>>>(total.data_ptr<float>()); // BUG: default-stream-launch
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void made_current(at::Tensor total) {
  const c10::cuda::CUDAStreamGuard guard(c10::cuda::getDefaultCUDAStream(total.get_device()));
  count<<<1, 32>>>(total.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
