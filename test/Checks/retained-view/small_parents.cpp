// Views of tiny tensors waste nothing worth a copy.
#include <torch/torch.h>

namespace pose {

torch::Tensor up_axis() {
  auto identity = torch::eye(3);
  return identity[2];
}

torch::Tensor translation(double x) {
  auto transform = torch::eye(4);
  transform[0][3] = x;
  return transform.select(1, 3).slice(0, 0, 3);
}

torch::Tensor one_hot_word(int64_t word) {
  const int64_t vocabulary = 8000;
  auto identity = torch::eye(vocabulary);
  return identity[word]; // BUG: retained-view
}

torch::Tensor jitter() {
  return torch::randn({16})[0];
}

}  // namespace pose
