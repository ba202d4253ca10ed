#include <torch/torch.h>
using torch::Tensor;

Tensor valueError(Tensor states, const std::vector<float> &rewards) {
  auto value = torch::nn::Linear(4, 1)(states.view({-1, 4}));
  auto returns = torch::tensor(rewards);
  return (returns - value).square().mean(); // BUG: loss-shape-mismatch
  // FIXED: return (returns - value.squeeze(-1)).square().mean();
}

Tensor weighted(int64_t n, Tensor logs) {
  auto picked = logs.gather(1, torch::zeros({n, 1}, torch::kLong));
  return (picked * torch::rand({n})).mean(); // BUG: loss-shape-mismatch
}

// These are meant to give a matrix.
Tensor outer(int64_t n) {
  auto x = torch::rand({n}), gate = torch::nn::Linear(4, 1)(torch::rand({n, 4}));
  return (x.unsqueeze(1) - x).sum() + (gate * torch::rand({16})).sum() + (gate + torch::rand({16})).sum();
}
