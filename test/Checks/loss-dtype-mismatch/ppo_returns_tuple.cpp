// Advantages and returns come back from one helper in different precisions.
#include <torch/torch.h>
#include <tuple>
#include <vector>

static std::tuple<torch::Tensor, torch::Tensor> discount(const std::vector<double>& rewards, double gamma) {
  std::vector<double> running(rewards.size());
  double acc = 0;
  for (size_t i = rewards.size(); i-- > 0;) running[i] = acc = rewards[i] + gamma * acc;
  return {torch::tensor(running), at::tensor(running)};
}

struct Critic {
  torch::nn::Sequential value{torch::nn::Linear(11, 64), torch::nn::Tanh(), torch::nn::Linear(64, 1)};

  torch::Tensor with_bindings(const std::vector<double>& rewards) {
    auto [single, wide] = discount(rewards, 0.99);
    auto v = value->forward(torch::randn({single.size(0), 11})).view(-1);
    auto first = at::smooth_l1_loss(v, single);
    auto second = at::smooth_l1_loss(v, wide); // BUG: loss-dtype-mismatch
    return first + second;
  }

  torch::Tensor with_tie(const std::vector<double>& rewards) {
    torch::Tensor target;
    std::tie(std::ignore, target) = discount(rewards, 0.95);
    auto v = value->forward(torch::randn({target.size(0), 11})).view(-1);
    auto first = torch::nn::HuberLoss()(v, target); // BUG: loss-dtype-mismatch
    target = target.type_as(v);
    return first + torch::nn::HuberLoss()(v, target);
  }
};
