#include <torch/torch.h>

void in_minibatches(int64_t steps) {
  torch::nn::Linear critic(8, 1);
  const auto states = torch::rand({steps, 8}), returns = torch::rand({steps});
  for (const auto &ids : torch::randperm(steps).split(64))
    (critic(states.index({ids})) - returns.index({ids})).pow(2).mean().backward(); // BUG: loss-shape-mismatch
}

void stacked(int steps, const std::vector<float> &returns, bool flat) {
  torch::nn::Linear critic(8, 1);
  std::vector<torch::Tensor> values;
  for (int i = 0; i < steps; ++i)
    values.push_back(critic(torch::rand({8})));
  if (flat)
    torch::mse_loss(torch::hstack(values), torch::tensor(returns)).backward();
  else
    torch::mse_loss(torch::vstack(values), torch::tensor(returns)).backward(); // BUG: loss-shape-mismatch
}
