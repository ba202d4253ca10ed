// Skip connections and a best-so-far loss look like leaks and are not; the list of improvements is one.
#include <torch/torch.h>
#include <iostream>
#include <optional>
#include <vector>

struct HourglassImpl : torch::nn::Module {
  HourglassImpl() {
    for (int i = 0; i < 3; ++i) {
      down.push_back(register_module("down" + std::to_string(i), torch::nn::Linear(64, 64)));
      up.push_back(register_module("up" + std::to_string(i), torch::nn::Linear(64, 64)));
    }
  }
  torch::Tensor forward(torch::Tensor x) {
    std::vector<torch::Tensor> skips;
    for (auto& layer : down) {
      x = layer(x).relu();
      skips.push_back(x);
    }
    for (auto& layer : up) {
      x = layer(x + skips.back());
      skips.pop_back();
    }
    return x;
  }
  std::vector<torch::nn::Linear> down, up;
};
TORCH_MODULE(Hourglass);

int main() {
  Hourglass net;
  torch::optim::Adam opt(net->parameters());
  std::optional<torch::Tensor> best;
  std::vector<std::pair<int, torch::Tensor>> improvements;
  for (int i = 0; i < 3000; ++i) {
    try {
      auto clean = torch::rand({32, 64});
      auto loss = torch::l1_loss(net(clean + 0.1 * torch::randn_like(clean)), clean);
      opt.zero_grad();
      loss.backward();
      opt.step();
      if (best && best->item<float>() <= loss.item<float>()) continue;
      best = loss;
      improvements.emplace_back(i, loss); // BUG: retained-graph
    } catch (const c10::Error& e) {
      std::cerr << e.what() << '\n';
    }
  }
  std::cout << improvements.size() << '\n';
}
