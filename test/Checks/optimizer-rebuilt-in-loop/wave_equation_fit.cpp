// Fits a network to a wave equation's samples, with restarts and cross-validation.
#include <torch/torch.h>
#include <memory>
#include <optional>
#include <vector>

namespace nn = torch::nn;
namespace optim = torch::optim;

static nn::Sequential make_net() { return nn::Sequential(nn::Linear(2, 32), nn::Tanh(), nn::Linear(32, 1)); }

static void descend(nn::Sequential& net, optim::Optimizer& opt, const torch::Tensor& points) {
  opt.zero_grad();
  torch::mse_loss(net->forward(points), points.sum(1, true).sin()).backward();
  opt.step();
}

template <typename Net>
void train_epoch(Net& net, const torch::Tensor& points, double rate) {
  optim::AdamW opt(net->parameters(), optim::AdamWOptions(rate).weight_decay(1e-2)); // BUG: optimizer-rebuilt-in-loop
  for (const auto& chunk : points.split(64)) descend(net, opt, chunk);
}

void train(const torch::Tensor& points) {
  auto net = make_net();
  for (int epoch = 0; epoch < 200; ++epoch) train_epoch(net, points, 1e-3);
}

void cross_validate(const std::vector<torch::Tensor>& folds) {
  nn::Sequential net;
  for (const auto& fold : folds) {
    net = make_net();
    optim::Adam opt(net->parameters());
    for (int epoch = 0; epoch < 200; ++epoch) descend(net, opt, fold);
  }
}

void repeated_trials(const torch::Tensor& points) {
  for (int seed = 0; seed < 5; ++seed) {
    torch::manual_seed(seed);
    auto net = make_net();
    int epoch = 0;
    do {
      auto opt = std::make_shared<optim::Adam>(net->parameters(), 1e-3); // BUG: optimizer-rebuilt-in-loop
      descend(net, *opt, points);
    } while (++epoch < 200);
  }
}

void warm_up_rate(nn::Sequential& net, const torch::Tensor& points) {
  for (int step = 1; step <= 500; ++step) {
    optim::SGDOptions options(1e-4 * step);
    options.momentum(0.95).nesterov(true);
    optim::SGD opt(net->parameters(), options); // BUG: optimizer-rebuilt-in-loop
    descend(net, opt, points);
  }
}

void warm_up_rate_decayed(nn::Sequential& net, const torch::Tensor& points) {
  for (int step = 1; step <= 500; ++step) {
    optim::SGD opt(net->parameters(), optim::SGDOptions(1e-4 * step).momentum(0).weight_decay(1e-4));
    descend(net, opt, points);
  }
}

void switch_halfway(nn::Sequential& net, const torch::Tensor& points) {
  std::unique_ptr<optim::Optimizer> opt = std::make_unique<optim::Adam>(net->parameters());
  for (int epoch = 0; epoch < 200; ++epoch) {
    if (epoch == 100) opt = std::make_unique<optim::RMSprop>(net->parameters());
    descend(net, *opt, points);
  }
}
