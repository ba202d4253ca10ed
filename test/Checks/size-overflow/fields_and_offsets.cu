#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

template <class Integer> struct Job {
  float *data;
  Integer count;
  Integer row_stride;
};
template <class Integer> __global__ void work(Job<Integer> job) {}

template <class Integer> static void start(const at::Tensor &x, Job<Integer> job) {
  const c10::cuda::CUDAGuard guard(x.device());
  work<<<64, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(job);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void narrow_count(at::Tensor x) {
  Job<int> job{x.data_ptr<float>()};
  job.count = x.numel(); // BUG: size-overflow
  start(x, job);
}

void narrow_stride(at::Tensor x) {
  Job<uint32_t> job{x.data_ptr<float>()};
  job.row_stride = x.stride(0); // BUG: size-overflow
  start(x, job);
}

void wide_fields(at::Tensor x) { start(x, Job<int64_t>{x.data_ptr<float>(), x.numel(), x.stride(0)}); }

at::Tensor all_pairs(at::Tensor a, at::Tensor b) {
  const int m = a.size(0), n = b.size(0);
  return a.new_zeros({m * n}); // BUG: size-overflow
}

float *narrow_row(at::Tensor x, int row) {
  const int width = x.size(1);
  return x.data_ptr<float>() + row * width; // BUG: size-overflow
}

float *wide_row(at::Tensor x, int row) { return x.data_ptr<float>() + row * x.size(1); }

// REQUIRES: torch-runtime
