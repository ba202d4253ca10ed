// Guards of several shapes surround the bookkeeping of a training step.
#include <torch/torch.h>
#include <vector>

class Tracker {
  torch::nn::Linear net_{16, 16};
  torch::optim::SGD opt_{net_->parameters(), 0.1};
  torch::Tensor probe_ = torch::randn({4, 16});
  std::vector<torch::Tensor> a_, b_, c_, d_, e_;

  torch::Tensor quiet_probe() {
    const torch::NoGradGuard guard;
    return net_(probe_);
  }

 public:
  void step(const torch::Tensor& x) {
    auto y = net_(x);
    opt_.zero_grad();
    y.abs().mean().backward();
    opt_.step();

    a_.push_back(quiet_probe());
    {
      at::NoGradGuard guard;
      b_.push_back(y * 2);
      c_.push_back(y.contiguous()); // BUG: retained-graph
    }
    d_.push_back(y * 2); // BUG: retained-graph
    torch::GradMode::set_enabled(false);
    e_.push_back(net_(probe_));
    torch::GradMode::set_enabled(true);
  }
};
