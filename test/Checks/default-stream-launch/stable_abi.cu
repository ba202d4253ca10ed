#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/tensor.h>

using torch::stable::Tensor;

__global__ void twice(float *data) { data[threadIdx.x] *= 2; }

void careless(Tensor x) {
  // FIXED: const torch::stable::accelerator::DeviceGuard device_guard(x.get_device_index());
  twice<<<1, 32>>>(x.mutable_data_ptr<float>()); // BUG: default-stream-launch missing-device-guard unchecked-launch
  // FIXED: twice<<<1, 32, 0, static_cast<cudaStream_t>(torch::stable::accelerator::getCurrentStream({{.*}}).nativeHandle())>>>({{.*}});
  // FIXED: STD_TORCH_CHECK(cudaGetLastError() == cudaSuccess);
}

void careful(Tensor x) {
  const torch::stable::accelerator::DeviceGuard guard(x.get_device_index());
  void *stream = torch::stable::accelerator::getCurrentStream(x.get_device_index()).nativeHandle();
  twice<<<1, 32, 0, static_cast<cudaStream_t>(stream)>>>(x.mutable_data_ptr<float>());
  STD_TORCH_CHECK(cudaGetLastError() == cudaSuccess);
}

void clear(Tensor x, cudaStream_t stream) {
  cudaMemsetAsync(x.data_ptr(), 0, 4, stream); // BUG: unchecked-cuda-call
  // FIXED: STD_TORCH_CHECK(cudaMemsetAsync(x.data_ptr(), 0, 4, stream) == cudaSuccess);
}

// REQUIRES: stable-abi
