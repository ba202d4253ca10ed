// The call throws, so no view is kept.
#include <torch/torch.h>

void past_the_end(int64_t n, int64_t k, std::vector<torch::Tensor> &kept) {
  kept.push_back(torch::zeros({n, k})[n + 1]); // BUG: index-out-of-range
}
