// Calibrates sensor curves with several optimizers.
#include <torch/torch.h>
#include <memory>
#include <string>
#include <vector>

torch::Tensor fit_quasi_newton(const torch::Tensor& x, const torch::Tensor& y) {
  auto w = torch::zeros({3}, torch::requires_grad());
  torch::optim::LBFGS opt(std::vector<torch::Tensor>{w}, torch::optim::LBFGSOptions(1));
  auto closure = [&] {
    auto loss = (x.mv(w) - y).square().mean();
    loss.backward(); // BUG: missing-zero-grad
    return loss;
  };
  for (int i = 0; i < 10; ++i) opt.step(closure);
  return w.detach();
}

torch::Tensor fit_quasi_newton_robust(const torch::Tensor& x, const torch::Tensor& y) {
  auto w = torch::zeros({3}, torch::requires_grad());
  torch::optim::LBFGS opt(std::vector<torch::Tensor>{w}, torch::optim::LBFGSOptions(1));
  auto closure = [&] {
    opt.zero_grad();
    auto loss = (x.mv(w) - y).abs().mean();
    loss.backward();
    return loss;
  };
  for (int i = 0; i < 10; ++i) opt.step(closure);
  return w.detach();
}

torch::Tensor fit_offset(const torch::Tensor& y) {
  auto offset = torch::zeros({1}, torch::requires_grad());
  auto opt = std::make_unique<torch::optim::SGD>(std::vector<torch::Tensor>{offset}, 0.1);
  for (int i = 0; i < 100; ++i) {
    (y - offset).square().mean().backward();
    opt->step();
    offset.grad().zero_();
  }
  return offset.detach();
}

template <typename Loader>
void run_epoch(torch::nn::Linear& net, Loader& loader, std::shared_ptr<torch::optim::Optimizer> opt) {
  for (auto& batch : loader) {
    torch::Tensor loss = torch::cross_entropy_loss(net(batch.data.flatten(1)), batch.target);
    loss.backward(); // BUG: missing-zero-grad
    torch::nn::utils::clip_grad_norm_(net->parameters(), 1.0);
    opt->step();
  }
}

void fit_dial_reader(const std::string& root) {
  torch::nn::Linear net(784, 10);
  auto opt = std::make_shared<torch::optim::AdamW>(net->parameters());
  auto loader = torch::data::make_data_loader(
      torch::data::datasets::MNIST(root).map(torch::data::transforms::Stack<>()), 32);
  for (int epoch = 0; epoch < 3; ++epoch) run_epoch(net, *loader, opt);
}

void fit_until_close(const torch::Tensor& x, const torch::Tensor& y) {
  torch::nn::Linear net(3, 1), reference(3, 1);
  torch::optim::Adam opt(net->parameters());
  float error = 0;
  do {
    reference->zero_grad();
    auto loss = torch::mse_loss(net(x), y);
    loss.backward(); // BUG: missing-zero-grad
    opt.step();
    error = loss.item<float>();
  } while (error > 1e-3f);
}

void fit_full_batch(torch::nn::Linear& net, const std::vector<torch::data::Example<>>& shards) {
  torch::optim::Adam opt(net->parameters());
  for (int epoch = 0; epoch < 20; ++epoch) {
    opt.zero_grad();
    for (const auto& s : shards) torch::mse_loss(net(s.data), s.target).backward();
    opt.step();
  }
}
