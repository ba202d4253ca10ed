// A replay memory stores the value estimate beside each transition.
#include <torch/torch.h>
#include <deque>
#include <memory>

struct Transition {
  torch::Tensor state;
  int64_t action;
  torch::Tensor value;
};

struct QNet : torch::nn::Module {
  torch::nn::Linear hidden = register_module("hidden", torch::nn::Linear(8, 256));
  torch::nn::Linear head = register_module("head", torch::nn::Linear(256, 4));
  torch::Tensor forward(const torch::Tensor& s) { return head(hidden(s).relu()); }
};

class Collector {
  std::shared_ptr<QNet> q_ = std::make_shared<QNet>();
  std::deque<Transition> memory_;

 public:
  void observe() {
    auto state = torch::randn({8});
    auto [best, index] = q_->forward(state).max(0); // BUG: missing-no-grad
    memory_.push_back({state, index.item<int64_t>(), best}); // BUG: retained-graph
    if (memory_.size() > 100000) memory_.pop_front();
  }

  void observe_without_grad() {
    auto state = torch::randn({8});
    Transition t{state, 0, {}};
    {
      torch::AutoGradMode off(false);
      auto [best, index] = q_->forward(state).max(0);
      t.action = index.item<int64_t>();
      t.value = best;
    }
    memory_.push_back(std::move(t));
  }

  float oldest_value() const { return memory_.front().value.item<float>(); }
};
