// An initialiser that waits for a generic lambda's parameter is no compile error.
#include <torch/torch.h>
#include <vector>

torch::Tensor first_row() {
  const auto make = [](auto count) {
    std::vector<float> values(count, 0.F);
    return torch::tensor(values);
  };
  auto table = torch::randn({4096, 1024}) + make(1024).sum();
  return table[0]; // BUG: retained-view
}
