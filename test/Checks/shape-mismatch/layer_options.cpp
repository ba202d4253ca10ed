#include <torch/torch.h>
namespace nn = torch::nn;

torch::Tensor tags(torch::Tensor words, int64_t hidden) {
  auto states = std::get<0>(nn::LSTM(nn::LSTMOptions(8, hidden).bidirectional(true))(words));
  auto right = nn::Linear(2 * hidden, 17)(states);
  return right + nn::Linear(hidden, 17)(states); // BUG: shape-mismatch
}

torch::Tensor normWithoutWeights() {
  return nn::GroupNorm(nn::GroupNormOptions(2, 8).affine(false))(torch::rand({2, 4, 3, 3}));
}

torch::Tensor changedAfterConstruction(torch::Tensor x) {
  nn::LinearOptions options(8, 64);
  options.out_features(32);
  auto hidden = nn::Linear(options)(x);
  auto right = nn::Linear(options.out_features(), 2)(hidden) + nn::Linear(32, 2)(hidden);
  return right + nn::Linear(64, 2)(hidden); // BUG: shape-mismatch
}

torch::Tensor strideOfTheFirstKernel() {
  nn::MaxPool2dOptions options(2);
  options.kernel_size(3);
  return nn::MaxPool2d(options)(torch::rand({2, 3, 9, 9})).view({2, 48});
}

torch::Tensor fromEditedOptions() {
  nn::Linear first(4, 4);
  first->options.in_features(3);
  return nn::Linear(first->options)(torch::rand({2, 3}));
}
