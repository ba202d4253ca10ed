// Each field of a stored struct or tuple is judged by what is done with that field.
#include <torch/torch.h>

struct Step {
  torch::Tensor state, value;
};

class Critic {
public:
  void observe(const torch::Tensor &state) {
    auto value = net(state); // BUG: missing-no-grad
    memory.push_back({state, value}); // BUG: retained-graph
  }
  void learn() {
    for (const auto &[state, value] : memory)
      torch::mse_loss(net(state), value.detach() * 0.9).backward();
  }

private:
  torch::nn::Linear net{4, 1};
  std::vector<Step> memory;
};

// The action is not differentiated, but its graph is that of the score, which is.
class Actor {
public:
  void observe(const torch::Tensor &state) {
    auto logits = net(state);
    memory.emplace_back(logits.tanh(), logits.log_softmax(0));
  }
  void learn() {
    auto total = torch::zeros({2});
    for (const auto &[action, score] : memory)
      total = total + score * action.detach();
    total.sum().backward();
    memory.clear();
  }

private:
  torch::nn::Linear net{4, 2};
  std::vector<std::tuple<torch::Tensor, torch::Tensor>> memory;
};
