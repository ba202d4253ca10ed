#include <torch/torch.h>

void late(torch::nn::Linear net, torch::optim::Optimizer &optimizer, torch::Tensor x) {
  net(x).sum().backward();
  optimizer.zero_grad(); // BUG: missing-zero-grad
  optimizer.step();
}

void takingTurns(torch::nn::Linear a, torch::nn::Linear b, torch::Tensor x) {
  torch::optim::SGD first(a->parameters(), 0.1), second(b->parameters(), 0.1);
  for (int step = 0; step < 100; ++step) {
    first.zero_grad();
    b(a(x)).sum().backward();
    second.zero_grad();
    first.step();
    b(x).sum().backward();
    second.step();
  }
}

void throughTheModule(torch::Tensor x) {
  torch::nn::Linear net(8, 1);
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  for (int step = 0; step < 100; ++step) {
    net(x).sum().backward();
    net->zero_grad(); // BUG: missing-zero-grad
    optimizer.step();
  }
}
