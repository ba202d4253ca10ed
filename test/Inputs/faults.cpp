#include <torch/torch.h>

std::vector<torch::Tensor> train(torch::nn::Linear &net, int steps) {
  std::vector<torch::Tensor> losses;
  for (int i = 0; i < steps; ++i) {
    auto loss = net(torch::randn({8, 4})).square().mean();
    loss.backward();
    losses.push_back(loss);
  }
  return losses;
}

torch::Tensor first_row() {
  auto table = torch::randn({512, 512});
  return table[0];
}

torch::Tensor error() {
  auto target = torch::rand({8}, torch::kDouble);
  return torch::l1_loss(torch::rand({8}), target);
}
