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

torch::Tensor one_target_is_not_needed(torch::Device device) {
  std::vector<torch::Tensor> targets{torch::zeros({4}), torch::ones({4})};
  auto mask = targets[0], confidence = targets[1];
  confidence = confidence.to(device);
  return mask;
}

// A column that is moved and then left unused was not meant to be written.
torch::Tensor columns(const torch::Tensor& batch, torch::Device device) {
  auto words = batch.select(1, 0), lengths = batch.select(1, 1);
  words = words.to(device);
  lengths = lengths.to(device);
  return words;
}
