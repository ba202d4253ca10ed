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

static Tensor critic(Tensor states, bool single) {
  auto value = torch::nn::Linear(4, 1)(single ? states.unsqueeze(0) : states);
  return single ? value.squeeze(0) : value;
}
Tensor bootstrapped(Tensor states, Tensor next, const std::vector<int> &ended) {
  std::vector<Tensor> flags;
  for (int end : ended)
    flags.push_back(torch::tensor(end ? 0.f : 1.f));
  auto target = torch::stack(flags) * critic(next, next.dim() == 1); // BUG: loss-shape-mismatch
  return torch::mse_loss(critic(states, states.dim() == 1), target.detach());
}
Tensor oneState(Tensor state, const std::vector<float> &returns) { return torch::tensor(returns) - critic(state, true); }

Tensor wholeRollout(Tensor frames) {
  auto value = torch::nn::Linear(64, 1)(frames.flatten(1));
  return (value - torch::zeros({128})).square().mean(); // BUG: loss-shape-mismatch
}
