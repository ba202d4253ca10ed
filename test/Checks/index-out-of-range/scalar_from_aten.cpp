// ATen's `tensor` makes a list of one from a number, and its `scalar_tensor` does not.
#include <torch/torch.h>

int64_t of_a_list() { return at::tensor(1.0).size(0); }

int64_t of_a_scalar() { return at::scalar_tensor(1.0).size(0); } // BUG: index-out-of-range
