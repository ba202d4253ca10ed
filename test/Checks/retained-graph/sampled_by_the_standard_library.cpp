// Elements that `std::sample` and `std::copy_if` pick are followed to their use.
#include <algorithm>
#include <deque>
#include <random>
#include <torch/torch.h>

struct Transition {
  torch::Tensor state, estimate;
  bool last;
};

class Replay {
public:
  void observe(const torch::Tensor &state, bool last) {
    auto estimate = net(state); // BUG: missing-no-grad
    memory.push_back({state, estimate, last}); // BUG: retained-graph
  }
  void learn() {
    std::vector<Transition> batch;
    std::sample(memory.begin(), memory.end(), std::back_inserter(batch), 32, random);
    for (const auto &one : batch)
      torch::mse_loss(net(one.state), one.estimate.detach()).backward();
  }

private:
  torch::nn::Linear net{4, 1};
  std::deque<Transition> memory;
  std::mt19937 random;
};

class Rollout {
public:
  void observe(const torch::Tensor &state, bool last) { memory.push_back({state, net(state), last}); }
  void learn() {
    std::vector<Transition> ends;
    std::copy_if(memory.begin(), memory.end(), std::back_inserter(ends), [](const auto &one) { return one.last; });
    auto total = torch::zeros({1});
    for (const auto &one : ends)
      total = total + one.estimate;
    total.backward();
    memory.clear();
  }

private:
  torch::nn::Linear net{4, 1};
  std::vector<Transition> memory;
};
