#include <torch/torch.h>

#include <cstdio>

// Never called.
torch::Tensor error() {
  auto target = torch::rand({8}, torch::kDouble);
  return torch::l1_loss(torch::rand({8}), target);
}

int main() {
  torch::nn::Linear net(256, 64);
  std::vector<torch::Tensor> batches, losses;
  for (int step = 0; step < 60; ++step) {
    net->zero_grad();
    auto loss = net(torch::randn({64, 256})).square().mean();
    loss.backward();
    batches.push_back(torch::randn({128, 256}));
    losses.push_back(loss);
  }
  std::puts("<b>trained</b>");
}
