// Keeping every row wastes nothing, but keeping only the first does.
#include <torch/torch.h>
#include <vector>

int64_t collect(int64_t rows) {
  std::vector<torch::Tensor> all, samples;
  for (int batch = 0; batch < 100; ++batch) {
    auto one = torch::randn({rows, 4096}), other = torch::randn({rows, 4096});
    for (int64_t i = 0; i < rows; ++i) {
      all.push_back(one[i]);
      if (i == 0)
        samples.push_back(other[i]); // BUG: retained-view
    }
  }
  return torch::stack(all).numel() + torch::stack(samples).numel();
}
