// A script that is given floats may return indices.
#include <torch/script.h>

torch::Tensor colours(torch::jit::Module &segmenter, const torch::Tensor &palette) {
  auto labels = segmenter.forward({torch::rand({1, 3, 64, 64})}).toTensor();
  return palette.index_select(0, labels.flatten());
}

torch::Tensor shades(const torch::Tensor &palette) {
  return palette.index_select(0, torch::rand({64}) * 8); // BUG: index-type
}
