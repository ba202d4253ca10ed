// Policy updates and per-sample searches, each with an optimizer of its own.
#include <torch/torch.h>
#include <vector>

using Rollouts = std::vector<torch::Tensor>;

class Learner {
 public:
  void run(const Rollouts& rollouts) {
    for (const auto& states : rollouts) improve(states);
  }

  void warm_start(const torch::Tensor& states) {
    torch::optim::Adam opt(policy_->parameters(), 1e-3);
    for (int i = 0; i < 100; ++i) {
      opt.zero_grad();
      policy_(states).square().mean().backward();
      opt.step();
    }
  }

 private:
  void improve(const torch::Tensor& states) {
    torch::optim::Adam opt(policy_->parameters(), 3e-4); // BUG: optimizer-rebuilt-in-loop
    opt.zero_grad();
    policy_(states).logsumexp(1).mean().backward();
    opt.step();
  }

  torch::nn::Linear policy_{12, 4};
};

template <typename Optimizer>
void fit_value(torch::nn::Linear& value, const Rollouts& rollouts, int epochs) {
  auto params = value->parameters();
  for (int e = 0; e < epochs; ++e) {
    Optimizer opt(params); // BUG: optimizer-rebuilt-in-loop
    for (const auto& states : rollouts) {
      opt.zero_grad();
      value(states).abs().mean().backward();
      opt.step();
    }
  }
}

void fit_value_adagrad(torch::nn::Linear& value, const Rollouts& r) { fit_value<torch::optim::Adagrad>(value, r, 10); }

torch::Tensor fit_temperature(const Rollouts& entropies) {
  auto log_alpha = torch::zeros({1}, torch::requires_grad());
  auto update = [&](const torch::Tensor& entropy) {
    auto opt = torch::optim::AdamW(std::vector<torch::Tensor>{log_alpha}); // BUG: optimizer-rebuilt-in-loop
    opt.zero_grad();
    (log_alpha.exp() * (entropy - 1.0)).mean().backward();
    opt.step();
  };
  for (const auto& entropy : entropies) update(entropy);
  return log_alpha.detach();
}

Rollouts plan_actions(const Rollouts& goals) {
  Rollouts plans;
  for (const auto& goal : goals) {
    auto plan = torch::zeros({10, 4}, torch::requires_grad());
    torch::optim::Adam opt(std::vector<torch::Tensor>{plan}, 0.1);
    for (int i = 0; i < 50; ++i) {
      opt.zero_grad();
      (plan.sum(0) - goal).square().sum().backward();
      opt.step();
    }
    plans.push_back(plan.detach());
  }
  return plans;
}

void fit_ensemble(std::vector<torch::nn::Linear>& members, const torch::Tensor& states) {
  for (auto& member : members) {
    torch::optim::Adam opt(member->parameters());
    for (int i = 0; i < 100; ++i) {
      opt.zero_grad();
      member(states).square().mean().backward();
      opt.step();
    }
  }
}
