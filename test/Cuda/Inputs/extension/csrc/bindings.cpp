#include "launchers.h"
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

void blur_op(at::Tensor image) {
  const c10::cuda::CUDAGuard guard(image.device());
  blur(image.data_ptr<float>(), 64, nullptr); // BUG: unchecked-layout
}

void sharpen_op(at::Tensor image) {
  sharpen(image.data_ptr<float>(), 64, c10::cuda::getCurrentCUDAStream()); // BUG: missing-device-guard unchecked-layout
}

TORCH_LIBRARY(filters, m) {
  m.def("blur", blur_op);
  m.def("sharpen", sharpen_op);
}
