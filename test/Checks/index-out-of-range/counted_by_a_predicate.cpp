// The predicate of `copy_if` runs, and may change what it captures.
#include <algorithm>
#include <torch/torch.h>
#include <vector>

torch::Tensor counted(const std::vector<torch::Tensor> &all, std::vector<torch::Tensor> &some) {
  int64_t seen = 0;
  std::copy_if(all.begin(), all.end(), std::back_inserter(some), [&](const torch::Tensor &) { return ++seen < 9; });
  return torch::zeros({seen + 1})[7]; // BUG: retained-view
}

torch::Tensor uncounted() {
  int64_t seen = 0;
  return torch::zeros({seen + 1})[7]; // BUG: index-out-of-range
}
