// One loop serves training and scoring, and a flag picks the guard, the update and the store.
#include <torch/torch.h>
#include <optional>
#include <vector>

struct Runner {
  torch::nn::Linear net{30, 5};
  torch::optim::RMSprop opt{net->parameters()};
  std::vector<torch::Tensor> outputs;

  void pass(const std::vector<torch::Tensor>& data, bool training) {
    torch::AutoGradMode mode(training);
    for (auto& x : data) {
      auto y = net(x);
      if (training) {
        opt.zero_grad();
        y.square().mean().backward();
        opt.step();
      }
      if (!training) outputs.push_back(y);
    }
  }

  void pass_optional_guard(const std::vector<torch::Tensor>& data, bool training) {
    std::optional<torch::NoGradGuard> guard;
    if (!training) guard.emplace();
    for (auto& x : data) {
      auto y = net(x);
      if (!training) {
        outputs.push_back(y);
        continue;
      }
      opt.zero_grad();
      y.square().mean().backward();
      opt.step();
    }
  }

  void pass_keeping_all(const std::vector<torch::Tensor>& data) {
    torch::AutoGradMode mode(true);
    for (auto& x : data) {
      auto y = net(x);
      opt.zero_grad();
      y.square().mean().backward();
      opt.step();
      outputs.push_back(y); // BUG: retained-graph
    }
  }
};
