// The arms for other dtypes never run here. They still have their caller's guard and check.
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>

template <class T> __global__ void fill(T* data) { data[threadIdx.x] = 1; }

template <class T> void launch(const at::Tensor& x) {
  fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<T>());
}

void by_a_test(const at::Tensor& x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const at::Tensor y = x.to(at::kFloat);
  if (y.scalar_type() == at::kFloat)
    launch<float>(y);
  else
    launch<double>(y);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void by_a_macro(const at::Tensor& x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const at::Tensor y = x.to(at::kFloat);
  AT_DISPATCH_FLOATING_TYPES(y.scalar_type(), "fill", [&] {
    fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(y.data_ptr<scalar_t>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void never_checked(const at::Tensor& x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const at::Tensor y = x.to(at::kFloat);
  AT_DISPATCH_FLOATING_TYPES(y.scalar_type(), "fill", [&] {
    fill<<<1, 64, 0, c10::cuda::getCurrentCUDAStream()>>>(y.data_ptr<scalar_t>()); // BUG: unchecked-launch
  });
}

void at_the_end_of_the_scope(const at::Tensor& x) {
  const c10::cuda::CUDAGuard guard(x.device());
  const auto check = c10::make_scope_exit([] { C10_CUDA_KERNEL_LAUNCH_CHECK(); });
  launch<float>(x.to(at::kFloat).contiguous());
}
