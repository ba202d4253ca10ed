// Only library code instantiates these bodies, so a parse that skips library code must still reach them.
#include <torch/torch.h>
#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

void through_an_algorithm(torch::nn::Linear& net, std::vector<torch::Tensor>& batches) {
  std::vector<torch::Tensor> curve;
  std::for_each(batches.begin(), batches.end(), [&](const auto& x) -> void {
    auto loss = net(x).sum();
    loss.backward();
    curve.push_back(loss); // BUG: retained-graph
  });
}

void through_a_function(torch::nn::Linear& net, int n) {
  std::vector<torch::Tensor> curve;
  std::function<void(torch::Tensor)> log = [&](auto loss) -> void {
    curve.push_back(loss);
  };
  for (int i = 0; i < n; ++i) {
    auto loss = net(torch::randn({4})).sum();
    loss.backward();
    log(loss); // BUG: retained-graph
  }
}

template <int Width> struct WarmedUp {
  explicit WarmedUp(int steps) {
    for (int i = 0; i < steps; ++i) {
      auto loss = net(torch::randn({Width})).sum();
      loss.backward();
      curve.push_back(loss); // BUG: retained-graph
    }
  }
  torch::nn::Linear net{Width, 1};
  std::vector<torch::Tensor> curve;
};

std::shared_ptr<WarmedUp<4>> through_make_shared() { return std::make_shared<WarmedUp<4>>(10); }
