// A script may return labels, so what takes its result's dtype may be an index.
#include <torch/script.h>
#include <torch/torch.h>

torch::Tensor background(torch::jit::Module &segmenter, const torch::Tensor &palette) {
  torch::NoGradGuard no_grad;
  auto labels = segmenter.forward({torch::rand({1, 3, 8, 8})}).toTensor();
  return palette.index_select(0, torch::zeros({4}, labels.options())) +
         palette.index_select(0, torch::zeros({4}).type_as(labels));
}

torch::Tensor from_the_image(const torch::Tensor &palette) {
  auto image = torch::rand({1, 3, 8, 8});
  return palette.index_select(0, torch::zeros({4}, image.options())); // BUG: index-type
}
