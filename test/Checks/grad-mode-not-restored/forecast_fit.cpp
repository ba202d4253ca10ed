// Fits a load forecaster, with validation passes between the epochs.
#include <torch/torch.h>
#include <iostream>
#include <thread>

using Net = torch::nn::Sequential;

static void fit_once(Net& net, torch::optim::Optimizer& opt, const torch::Tensor& x, const torch::Tensor& y) {
  opt.zero_grad();
  auto loss = torch::mse_loss(net->forward(x), y);
  loss.backward();
  opt.step();
}

static double holdout_error(Net& net, const torch::Tensor& x, const torch::Tensor& y) {
  c10::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
  if (x.size(0) == 0) return 0.0;
  const double error = torch::l1_loss(net->forward(x), y).item<double>();
  c10::GradMode::set_enabled(true);
  return error;
}

void fit_with_holdout(Net& net, torch::optim::Adam& opt, torch::Tensor x, torch::Tensor y, int64_t held) {
  for (int epoch = 0; epoch < 50; ++epoch) {
    fit_once(net, opt, x, y);
    std::cout << holdout_error(net, x.slice(0, 0, held), y.slice(0, 0, held)) << '\n';
  }
}

void fit_with_reports(Net& net, torch::optim::Adam& opt, torch::Tensor x, torch::Tensor y) {
  for (int epoch = 0; epoch < 50; ++epoch) {
    net->train();
    fit_once(net, opt, x, y);
    if (epoch % 10 == 0) {
      torch::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
      std::cout << net->forward(x).mean().item<float>() << '\n';
    }
  }
}

void fit_enabling_first(Net& net, torch::optim::Adam& opt, torch::Tensor x, torch::Tensor y) {
  for (int epoch = 0; epoch < 50; ++epoch) {
    torch::GradMode::set_enabled(true);
    fit_once(net, opt, x, y);
    torch::GradMode::set_enabled(false);
    std::cout << net->forward(x).mean().item<float>() << '\n';
  }
  torch::GradMode::set_enabled(true);
}

void fit_after_probe(Net& net, torch::optim::Adam& opt, torch::Tensor x, torch::Tensor y) {
  std::thread probe([&] {
    torch::GradMode::set_enabled(false);
    std::cout << net->forward(x).std().item<float>() << '\n';
  });
  probe.join();
  fit_once(net, opt, x, y);
}

torch::Tensor sensitivity(Net& net, const torch::Tensor& x) {
  torch::GradMode::set_enabled(false); // BUG: grad-mode-not-restored
  auto baseline = net->forward(x);
  auto input = x.clone().requires_grad_(true);
  return torch::autograd::grad({(net->forward(input) - baseline).sum()}, {input})[0];
}

torch::Tensor sensitivity_guarded(Net& net, const torch::Tensor& x) {
  torch::GradMode::set_enabled(false);
  auto baseline = net->forward(x);
  torch::GradMode::set_enabled(true);
  auto input = x.clone().requires_grad_(true);
  return torch::autograd::grad({(net->forward(input) - baseline).sum()}, {input})[0];
}
