// Rows of scratch distance matrices are written into a buffer or into a list.
#include <torch/torch.h>
#include <vector>

static torch::Tensor distances() {
  auto points = torch::rand({2000, 3});
  return (points.unsqueeze(0) - points.unsqueeze(1)).square().sum(2);
}

torch::Tensor into_tensor(int64_t trials) {
  auto result = torch::empty({trials, 2000});
  for (int64_t t = 0; t < trials; ++t) {
    auto d = distances();
    result[t] = d[0];
  }
  return result;
}

std::vector<torch::Tensor> into_vector(int64_t trials) {
  std::vector<torch::Tensor> result(trials);
  for (int64_t t = 0; t < trials; ++t) {
    auto d = distances();
    result[t] = d[0]; // BUG: retained-view
  }
  return result;
}

std::vector<float> into_numbers(int64_t trials) {
  std::vector<float> result;
  for (int64_t t = 0; t < trials; ++t) result.push_back(distances()[0][1].item<float>());
  return result;
}
