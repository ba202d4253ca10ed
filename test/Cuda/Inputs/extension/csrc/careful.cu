#include <ATen/DeviceGuard.h>
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>

template <class T> __global__ void fill(T *data, int count) { data[threadIdx.x % count] = 1; }

static void launch(const at::Tensor &x) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "fill", [&] {
    fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<scalar_t>(), 64);
  });
}

at::Tensor guarded_and_checked_by_the_caller(const at::Tensor &x) {
  const c10::cuda::OptionalCUDAGuard guard(at::device_of(x));
  auto out = at::empty({64}, x.options().dtype(at::kFloat));
  launch(out);
  C10_CUDA_CHECK(cudaGetLastError());
  return out;
}

void stream_before_guard(at::Tensor x) {
  cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  const c10::cuda::CUDAGuard guard(x.device());
  fill<<<1, 64, 0, stream>>>(x.data_ptr<float>(), 64); // BUG: missing-device-guard
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void narrow(at::Tensor x) {
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  const int count = x.numel(); // BUG: size-overflow
  fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), count);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void narrow_after_a_check(at::Tensor x) {
  TORCH_CHECK(x.is_cuda() && x.numel() < INT32_MAX);
  const c10::cuda::CUDAGuard guard(x.device());
  fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), x.numel());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

float first(const at::Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  return x.data_ptr<float>()[0]; // BUG: host-access-to-device
}

__global__ void shift(float *data, const float3 &by) { data[threadIdx.x] += by.x; }

void by_reference(at::Tensor x, at::Tensor offset) {
  TORCH_CHECK(offset.is_cuda());
  c10::cuda::MaybeSetDevice(x.get_device());
  shift<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), *(float3 *)offset.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
