// The last step of a sequence is returned, with a graph and without one.
#include <torch/torch.h>

struct SummariserImpl : torch::nn::Module {
  SummariserImpl() : gru(torch::nn::GRUOptions(64, 256)) { register_module("gru", gru); }

  torch::Tensor forward(const torch::Tensor& sequence) {
    auto steps = std::get<0>(gru->forward(sequence));
    return steps[-1];
  }

  torch::Tensor probe() {
    torch::NoGradGuard no_grad;
    auto steps = std::get<0>(gru->forward(torch::randn({2000, 16, 64})));
    return steps.select(0, -1); // BUG: retained-view
  }

  torch::Tensor probe_detached() {
    auto steps = std::get<0>(gru->forward(torch::randn({2000, 16, 64}))); // BUG: missing-no-grad
    return steps[-1].detach(); // BUG: retained-view
  }

  torch::Tensor probe_copy() {
    torch::NoGradGuard no_grad;
    auto steps = std::get<0>(gru->forward(torch::randn({2000, 16, 64})));
    return steps.select(0, -1).clone();
  }

  torch::nn::GRU gru;
};
TORCH_MODULE(Summariser);
