#include <torch/torch.h>

void compare(torch::nn::Linear net, const torch::Tensor &x) {
  std::cout << net(x).argmax().item<int>(); // BUG: missing-no-grad
  std::cout << net(x * 2).argmax().item<int>();
}
// FIXED: const torch::NoGradGuard no_grad;
