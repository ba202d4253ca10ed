#include <torch/torch.h>

torch::Tensor shifted(const torch::Tensor &x) {
  const auto n = torch::size(x, 0);
  const auto right = x.narrow(0, 1, n - 1);
  return x.narrow(0, 1, n); // BUG: index-out-of-range
}

// A call that throws gives no view to keep.
torch::Tensor pastTheEnd(int64_t n) {
  return torch::zeros({n})[n]; // BUG: index-out-of-range
}
