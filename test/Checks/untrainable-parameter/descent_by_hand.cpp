#include <torch/torch.h>

void replacesTheLeaf() {
  auto x = torch::ones({2}, torch::requires_grad());
  for (int i = 0; i < 20; ++i) {
    (x * x).sum().backward();
    x = x - 0.1 * x.grad(); // BUG: untrainable-parameter
  }
}

void makesANewLeaf() {
  auto x = torch::ones({2}, torch::requires_grad());
  for (int i = 0; i < 20; ++i) {
    (x * x).sum().backward();
    x = (x - 0.1 * x.grad()).detach().requires_grad_();
  }
}
