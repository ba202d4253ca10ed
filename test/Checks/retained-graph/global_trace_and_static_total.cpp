// Debug output of a training step goes to a global and to function statics.
#include <torch/torch.h>
#include <iostream>
#include <vector>

namespace {
std::vector<torch::Tensor> g_activations;
std::vector<torch::Tensor> g_gradient_norms;
torch::Tensor g_latest_loss;
}  // namespace

static void train_step(torch::nn::Linear& a, torch::nn::Linear& b, torch::optim::Optimizer& opt) {
  static torch::Tensor smoothed = torch::zeros({});
  static torch::Tensor peak = torch::zeros({});
  auto x = torch::randn({128, 100});
  auto h = torch::gelu(a(x));
  auto loss = (b(h) - x).abs().mean();
  opt.zero_grad();
  loss.backward();
  opt.step();
  g_activations.push_back(h.mean(0)); // BUG: retained-graph
  g_gradient_norms.push_back(a->weight.grad().norm());
  g_latest_loss = loss;
  smoothed = 0.99 * smoothed + 0.01 * loss; // BUG: retained-graph
  peak = torch::maximum(peak, loss.detach());
  std::cout << smoothed.item<float>() << ' ' << peak.item<float>() << '\n';
}

int main() {
  torch::nn::Linear a(100, 20), b(20, 100);
  torch::nn::Sequential both(a, b);
  torch::optim::AdamW opt(both->parameters());
  int step = 0;
  while (step++ < 10000) train_step(a, b, opt);
  std::cout << g_activations.size() << ' ' << g_gradient_norms.size() << ' ' << g_latest_loss.item<float>();
}
