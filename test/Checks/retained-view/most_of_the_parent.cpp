// Arithmetic on a length, or a chain of small indices, does not make a view small.
#include <iostream>
#include <torch/torch.h>

torch::Tensor depth(const torch::Tensor &pose) { return torch::inverse(pose)[2][3]; }

torch::Tensor samples(int64_t capacity, int64_t bytes) {
  auto buffer = torch::randn({capacity});
  return buffer.narrow(0, 0, bytes / 4);
}

torch::Tensor quarter(int64_t capacity) {
  const int64_t length = capacity / 4;
  auto buffer = torch::randn({capacity}).abs();
  return buffer.narrow(0, 0, length); // BUG: retained-view
}

torch::Tensor trimmed(int64_t padding) {
  auto buffer = torch::zeros({100000});
  return buffer.narrow(0, 0, 100000 - padding);
}

void replaced_either_way(int64_t batch, int64_t steps, bool batch_first) {
  torch::Tensor last;
  for (int i = 0; i < 100; ++i) {
    auto out = torch::randn({batch, steps, steps});
    if (batch_first)
      last = out.select(1, -1);
    else
      last = out.select(0, -1);
    std::cout << last;
  }
}
