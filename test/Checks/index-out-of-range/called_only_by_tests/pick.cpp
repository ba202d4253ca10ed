#include "pick.h"

torch::Tensor last(const torch::Tensor &x, bool legacy) {
  if (legacy)
    return x[x.size(0)]; // BUG: index-out-of-range
  return x[-1];
}

torch::Tensor row(int64_t rows, int64_t which) {
  return torch::rand({rows, 1024})[which]; // BUG: retained-view
}

// Its other callers may hold a guard, as the test does.
int predict(torch::nn::Linear net, const torch::Tensor &x) { return net(x).argmax().item<int>(); }
