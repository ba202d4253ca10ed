#include <torch/extension.h>

__global__ void twice(float *data, int64_t count) {
  const int64_t i = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (i < count)
    data[i] *= 2;
}

void double_in_place(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous());
  twice<<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<float>(), x.numel());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("double_in_place", &double_in_place); }
