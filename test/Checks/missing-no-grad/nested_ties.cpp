// The outputs reach the loss through a tuple of references.
#include <torch/torch.h>

void train(torch::nn::LSTM& lstm, const torch::Tensor& x) {
  torch::Tensor out, h, c;
  std::forward_as_tuple(out, std::tie(h, c)) = lstm->forward(x);
  out.sum().backward();
}

float probe(torch::nn::LSTM& lstm, const torch::Tensor& x) {
  torch::Tensor out, h, c;
  std::forward_as_tuple(out, std::tie(h, c)) = lstm->forward(x); // BUG: missing-no-grad
  return h.sum().item<float>();
}
