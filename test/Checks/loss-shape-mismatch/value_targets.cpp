// Value and Q losses over a rollout of fixed length.
#include <torch/torch.h>
#include <vector>

namespace F = torch::nn::functional;
constexpr int64_t kSteps = 64;

struct Rollout {
  torch::Tensor states = torch::zeros({kSteps, 10});
  torch::Tensor actions = torch::zeros({kSteps}, torch::kLong);
  torch::Tensor returns = torch::zeros({kSteps});
};

struct CriticImpl : torch::nn::Module {
  CriticImpl() {
    body = register_module("body", torch::nn::Linear(10, 32));
    value = register_module("value", torch::nn::Linear(32, 1));
  }
  torch::Tensor forward(const torch::Tensor& s) { return value(torch::tanh(body(s))); }
  torch::nn::Linear body{nullptr}, value{nullptr};
};
TORCH_MODULE(Critic);

class Losses {
 public:
  torch::Tensor value_loss() {
    return F::mse_loss(critic_(rollout_.states), rollout_.returns); // BUG: loss-shape-mismatch
  }

  torch::Tensor value_loss_squeezed() {
    return F::mse_loss(critic_(rollout_.states).squeeze(-1), rollout_.returns);
  }

  torch::Tensor q_loss() {
    auto chosen = q_(rollout_.states).gather(1, rollout_.actions.unsqueeze(1));
    return F::smooth_l1_loss(chosen, rollout_.returns); // BUG: loss-shape-mismatch
  }

  torch::Tensor q_loss_matched() {
    auto chosen = q_(rollout_.states).gather(1, rollout_.actions.unsqueeze(1));
    return F::smooth_l1_loss(chosen, rollout_.returns.view_as(chosen));
  }

  torch::Tensor consistency() {
    auto best = std::get<0>(q_(rollout_.states).max(1)); // BUG: missing-no-grad
    return huber_(critic_(rollout_.states), best.detach()); // BUG: loss-shape-mismatch
  }

  torch::Tensor consistency_kept() {
    auto best = std::get<0>(q_(rollout_.states).max(1, /*keepdim=*/true)); // BUG: missing-no-grad
    return huber_(critic_(rollout_.states), best.detach());
  }

 private:
  Rollout rollout_;
  Critic critic_;
  torch::nn::Linear q_{10, 3};
  torch::nn::HuberLoss huber_;
};

torch::Tensor radialBasis(torch::Tensor x) {
  auto centres = torch::linspace(0, 1, 16) * 2;
  return (-(torch::nn::Linear(8, 1)(x) - centres).square()).exp();
}
