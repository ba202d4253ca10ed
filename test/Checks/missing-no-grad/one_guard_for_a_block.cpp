#include <torch/torch.h>

void compare(torch::nn::Linear net, const torch::Tensor &x) {
  std::cout << net(x).argmax().item<int>(); // BUG: missing-no-grad
  std::cout << net(x * 2).argmax().item<int>();
}
// FIXED: const torch::NoGradGuard no_grad;

// A guard would also cover the loss that the caller differentiates.
static torch::Tensor distil(torch::nn::Linear teacher, const torch::Tensor &x, const torch::Tensor &scores) {
  const auto labels = teacher(x).argmax(1); // BUG: missing-no-grad
  return torch::cross_entropy_loss(scores, labels);
}

void learn(torch::nn::Linear teacher, torch::nn::Linear student, const torch::Tensor &x) {
  distil(teacher, x, student(x)).backward();
}

void epoch(torch::nn::Linear net, const torch::Tensor &x, const std::function<void()> &train) {
  std::cout << net(x).sum().item<float>(); // BUG: missing-no-grad
  train();
}
