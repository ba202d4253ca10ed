// Ways of lowering the learning rate while a depth estimator trains.
#include <torch/torch.h>
#include <cmath>
#include <memory>
#include <vector>

namespace optim = torch::optim;
using Batches = std::vector<torch::data::Example<>>;

static void one_epoch(torch::nn::Conv2d& net, optim::Optimizer& opt, const Batches& data) {
  for (const auto& b : data) {
    opt.zero_grad();
    torch::l1_loss(net(b.data), b.target).backward();
    opt.step();
  }
}

void exponential(torch::nn::Conv2d& net, const Batches& data) {
  for (int epoch = 0; epoch < 30; ++epoch) {
    optim::Adam opt(net->parameters(), 1e-3 * std::pow(0.9, epoch)); // BUG: optimizer-rebuilt-in-loop
    one_epoch(net, opt, data);
  }
}

void exponential_plain(torch::nn::Conv2d& net, const Batches& data) {
  for (int epoch = 0; epoch < 30; ++epoch) {
    optim::SGD opt(net->parameters(), 1e-2 * std::pow(0.9, epoch));
    one_epoch(net, opt, data);
  }
}

void inverse_time(torch::nn::Conv2d& net, const Batches& data) {
  for (int epoch = 1; epoch <= 30; ++epoch) {
    const auto options = optim::SGDOptions(0.1 / epoch).momentum(0.9);
    optim::SGD opt(net->parameters(), options); // BUG: optimizer-rebuilt-in-loop
    one_epoch(net, opt, data);
  }
}

void rate_search(const Batches& data) {
  for (double rate : {1e-2, 1e-3, 1e-4}) {
    torch::nn::Conv2d net(3, 1, 3);
    optim::Adam opt(net->parameters(), rate);
    for (int epoch = 0; epoch < 5; ++epoch) one_epoch(net, opt, data);
  }
}

class DepthTrainer {
 public:
  void halving(const Batches& data) {
    double rate = 1e-3;
    while (rate > 1e-6) {
      opt_ = std::make_unique<optim::RMSprop>(net_->parameters(), rate); // BUG: optimizer-rebuilt-in-loop
      one_epoch(net_, *opt_, data);
      rate /= 2;
    }
  }

  void lazily(const Batches& data) {
    for (int epoch = 0; epoch < 30; ++epoch) {
      if (!opt_) opt_ = std::make_unique<optim::RMSprop>(net_->parameters(), 1e-3);
      for (auto& group : opt_->param_groups()) group.options().set_lr(1e-3 / (epoch + 1));
      one_epoch(net_, *opt_, data);
    }
  }

 private:
  torch::nn::Conv2d net_{3, 1, 3};
  std::unique_ptr<optim::Optimizer> opt_;
};
