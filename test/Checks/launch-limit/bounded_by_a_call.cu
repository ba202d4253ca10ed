#include <ATen/TensorUtils.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <set>

__global__ void scale(float *data) {}

static void launch(const at::Tensor &x, dim3 block) {
  const c10::cuda::CUDAGuard guard(x.device());
  scale<<<1, block, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void in_a_set(at::Tensor x) {
  static const std::set<int64_t> widths{64, 128};
  TORCH_CHECK(widths.count(x.size(1)));
  launch(x, x.size(1));
}

void by_a_helper(at::Tensor x) {
  at::checkSize("scale", at::TensorArg(x, "x", 1), 1, 128);
  launch(x, x.size(1));
}

void as_a_list(at::Tensor x) {
  TORCH_CHECK(x.sizes().slice(1).equals({128}));
  launch(x, x.size(1));
}

void as_a_divisor(at::Tensor x) {
  TORCH_CHECK(1024 % x.size(1) == 0);
  launch(x, x.size(1));
}

void only_a_multiple(at::Tensor x) {
  TORCH_CHECK(x.size(1) % 32 == 0, "the width is ", x.size(1));
  const dim3 block(x.size(1)); // BUG: launch-limit
  launch(x, block);
}
