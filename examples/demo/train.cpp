// Fits a small network to windows of simulated recordings. It trains, and it
// has three faults that neither the compiler nor a general linter mentions.
#include <torch/torch.h>

#include <iostream>
#include <vector>

constexpr int64_t kWindow = 256;

struct Forecaster : torch::nn::Module {
  torch::Tensor forward(const torch::Tensor &x) {
    return head(torch::tanh(hidden(x))).squeeze(1);
  }

  torch::nn::Linear hidden =
      register_module("hidden", torch::nn::Linear(kWindow, 64));
  torch::nn::Linear head = register_module("head", torch::nn::Linear(64, 1));
};

torch::Tensor load_window(int index) {
  auto recording = torch::sin(torch::arange(500000) * 0.01 + index);
  return recording.narrow(0, 1000, kWindow);
}

int main() {
  torch::manual_seed(1);
  std::vector<torch::Tensor> windows;
  std::vector<double> levels;
  for (int i = 0; i < 32; ++i) {
    windows.push_back(load_window(i));
    levels.push_back(windows.back().mean().item<double>());
  }
  auto inputs = torch::stack(windows);
  auto targets = torch::tensor(levels, torch::kFloat64);

  Forecaster model;
  torch::optim::Adam optimizer(model.parameters(), 1e-3);
  std::vector<torch::Tensor> losses;
  for (int step = 0; step < 300; ++step) {
    optimizer.zero_grad();
    auto loss = torch::l1_loss(model.forward(inputs), targets);
    loss.backward();
    optimizer.step();
    losses.push_back(loss);
  }
  std::cout << "loss fell from " << losses.front().item<double>() << " to "
            << losses.back().item<double>() << '\n';
}
