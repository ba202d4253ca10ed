#include <torch/torch.h>

// To ask whether a holder is empty does nothing to its module.
int predict(torch::Tensor x) {
  torch::nn::Linear head(8, 2);
  head->eval();
  if (!head)
    return -1;
  return head(x).argmax().item<int>(); // BUG: missing-no-grad
}
