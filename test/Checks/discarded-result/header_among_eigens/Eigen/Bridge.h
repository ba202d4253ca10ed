// The user's own header, although it lies among Eigen's.
#include <torch/torch.h>

inline torch::Tensor asColumn(torch::Tensor values) {
  values.unsqueeze(1); // BUG: discarded-result
  return values;
}
