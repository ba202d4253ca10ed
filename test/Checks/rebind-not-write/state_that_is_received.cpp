// A state that a call hands back need not be used again.
#include <torch/torch.h>

torch::Tensor last_output(torch::nn::GRU& gru, const torch::Tensor& x, torch::Tensor state) {
  torch::Tensor out;
  std::tie(out, state) = gru->forward(x, state);
  return out;
}

void halve(torch::Tensor state) {
  state = state / 2; // BUG: rebind-not-write
}
