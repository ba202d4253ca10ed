// A placeholder is passed only when the callee will not look at it.
#include <torch/torch.h>

bool partitioned();

static int64_t partitions(const torch::Tensor &order) { return partitioned() ? order.to(torch::kLong).size(0) : 1; }

int64_t whole_graph() { return partitions(torch::empty({})); }

int64_t length_of_a_sum() {
  return torch::ones({4}).sum().size(0); // BUG: index-out-of-range
}
