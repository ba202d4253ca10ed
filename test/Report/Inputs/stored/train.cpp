#include <torch/torch.h>

int main() {
  auto weights = torch::ones({256}, torch::requires_grad());
  std::vector<torch::Tensor> losses;
  for (int step = 0; step < 8; ++step) {
    auto loss = weights.sum();
    loss.backward();
    losses.push_back(loss);
  }
}
