#include <torch/torch.h>

static torch::Tensor merge(const torch::Tensor &x, const torch::Tensor &y) {
  if (x.sizes().equals(y.sizes()))
    return x + y;
  if (x.is_same_size(y))
    return x * y;
  if (x.sizes().slice(2) == y.sizes().slice(2))
    return torch::cat({x, y}, 1);
  if (x.sizes().slice(0, 2) == y.sizes().slice(0, 2))
    return x - y; // BUG: shape-mismatch
  return y;
}

torch::Tensor ofTwoScales() { return merge(torch::rand({2, 3, 8, 8}), torch::rand({2, 3, 4, 4})); }

torch::Tensor filledOnce() {
  static torch::Tensor table = torch::empty({0});
  static std::once_flag once;
  std::call_once(once, [] { table = torch::rand({4, 4}); });
  return table.mm(torch::rand({4, 4}));
}
