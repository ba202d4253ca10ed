// Gradients are accumulated over micro-batches in three ways.
#include <torch/torch.h>
#include <iostream>
#include <vector>

using Batch = std::pair<torch::Tensor, torch::Tensor>;

float summed_then_backward(torch::nn::Linear net, torch::optim::Optimizer& opt, const std::vector<Batch>& micro) {
  opt.zero_grad();
  auto sum = torch::zeros({});
  for (const auto& [x, y] : micro) sum += torch::cross_entropy_loss(net(x), y);
  (sum / static_cast<double>(micro.size())).backward();
  opt.step();
  return sum.item<float>();
}

float backward_each(torch::nn::Linear net, torch::optim::Optimizer& opt, const std::vector<Batch>& micro) {
  opt.zero_grad();
  auto shown = torch::zeros({});
  for (const auto& [x, y] : micro) {
    auto part = torch::cross_entropy_loss(net(x), y) / static_cast<double>(micro.size());
    part.backward();
    shown = shown + part; // BUG: retained-graph
  }
  opt.step();
  return shown.item<float>();
}

float backward_each_detached(torch::nn::Linear net, torch::optim::Optimizer& opt, const std::vector<Batch>& micro) {
  opt.zero_grad();
  auto shown = torch::zeros({});
  for (const auto& [x, y] : micro) {
    auto part = torch::cross_entropy_loss(net(x), y) / static_cast<double>(micro.size());
    part.backward();
    shown.add_(part.detach());
  }
  opt.step();
  return shown.item<float>();
}
