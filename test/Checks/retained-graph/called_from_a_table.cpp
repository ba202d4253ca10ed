// A function is followed however it is reached.
#include <torch/torch.h>

static double warm_up() { return 0; }

static double train() {
  auto w = torch::ones({8}, torch::requires_grad());
  auto sum = torch::zeros({});
  for (int step = 0; step < 1000; ++step) {
    auto loss = w.tanh().sum();
    loss.backward();
    sum += loss; // BUG: retained-graph
  }
  return sum.item<double>();
}

int main() {
  for (auto* stage : {warm_up, train}) stage();
}
