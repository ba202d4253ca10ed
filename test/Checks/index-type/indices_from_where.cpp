// With one argument, where() returns indices, not a choice between values.
#include <torch/torch.h>

torch::Tensor rows_of_class(const torch::Tensor& data, const torch::Tensor& labels) {
  return data.index_select(0, torch::where(labels == 3)[0]);
}

torch::Tensor rows_by_mask(const torch::Tensor& data, const torch::Tensor& labels) {
  return data.index_select(0, labels == 3); // BUG: index-type
}
