#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>

__global__ void scale(float *data) {}

static void launch(const at::Tensor &x, dim3 grid, dim3 block) {
  const c10::cuda::CUDAGuard guard(x.device());
  scale<<<grid, block, 0, c10::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void rows_in_y(at::Tensor x) {
  const dim3 grid(1, x.size(0)); // BUG: launch-limit
  launch(x, grid, 32);
}

void pairs_of_rows_in_z(at::Tensor x) {
  dim3 grid;
  grid.z = (x.size(0) + 1) / 2; // BUG: launch-limit
  launch(x, grid, 32);
}

void large_block(at::Tensor x) {
  const dim3 block(64, 32); // BUG: launch-limit
  launch(x, 1, block);
}

void thread_for_each_column(at::Tensor x) {
  const dim3 block(x.size(1)); // BUG: launch-limit
  launch(x, x.size(0), block);
}

void tokens_in_y(at::Tensor x, int width) {
  const dim3 grid(1, x.numel() / width / x.size(0), x.size(0)); // BUG: launch-limit
  launch(x, grid, 32);
}

void planes_in_z(at::Tensor x) {
  const dim3 grid(x.size(3), x.size(2), x.size(0) * x.size(1)); // BUG: launch-limit
  launch(x, grid, 32);
}

void batch_and_heads(at::Tensor x) { launch(x, dim3(x.size(2), x.size(1), x.size(0)), 32); }

void rows_in_x(at::Tensor x) { launch(x, x.size(0), dim3(32, 32)); }

void points_by_classes(at::Tensor x, at::Tensor classes) { launch(x, dim3(x.size(0) / 32, classes.size(0)), 32); }

void tiles_in_y(at::Tensor x) { launch(x, dim3(1, (x.size(0) + 31) / 32), 32); }

void clamped(at::Tensor x) { launch(x, dim3(1, std::min<int64_t>(x.size(0), 65535)), 32); }

void checked(at::Tensor x) {
  TORCH_CHECK(x.size(0) <= 65535 && x.size(1) <= 1024);
  launch(x, dim3(1, x.size(0)), x.size(1));
}

void in_pieces(at::Tensor all) {
  for (const at::Tensor &x : all.split(32768))
    launch(x, dim3(1, x.size(0)), 32);
}

void in_halves(at::Tensor all) {
  for (const at::Tensor &x : all.chunk(2)) {
    const dim3 grid(1, x.size(0)); // BUG: launch-limit
    launch(x, grid, 32);
  }
}

// REQUIRES: torch-runtime
