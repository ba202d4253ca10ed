// Each function that shares a launcher needs its own guard.
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <functional>
#include <map>

__global__ void clear(float* data) {}

static void launch(float* data) {
  clear<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(data);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void first(at::Tensor x) {
  launch(x.data_ptr<float>()); // BUG: missing-device-guard
}

void second(at::Tensor x) {
  launch(x.data_ptr<float>()); // BUG: missing-device-guard
}

template <int Threads> static void sized(const at::Tensor& x) {
  clear<<<1, Threads, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
}
static const std::map<int, std::function<void(const at::Tensor&)>> launchers = {{32, sized<32>}, {64, sized<64>}};

void through_a_table(at::Tensor x, int threads) {
  const c10::cuda::CUDAGuard guard(x.device());
  launchers.at(threads)(x);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
