// Splitting a table keeps nearly all of it, unless only the small part is handed back.
#include <torch/torch.h>
#include <tuple>
#include <vector>

struct Split {
  torch::Tensor train, test;
};

Split train_and_test() {
  auto table = torch::randn({100000, 64});
  return {table.slice(0, 0, 99000), table.slice(0, 99000)};
}

std::tuple<torch::Tensor, torch::Tensor> features_and_label() {
  auto table = torch::randn({100000, 64});
  return std::make_tuple(table.narrow(1, 0, 63), table.select(1, 63));
}

torch::Tensor without_header() {
  auto table = torch::randn({100000, 64});
  return table.slice(0, 1);
}

std::vector<torch::Tensor> minibatches() {
  auto table = torch::randn({100000, 64});
  std::vector<torch::Tensor> out;
  for (int64_t at = 0; at < 100000; at += 100) out.push_back(table.narrow(0, at, 100));
  return out;
}

torch::Tensor label_only() {
  auto table = torch::randn({100000, 64});
  return table.select(1, 63); // BUG: retained-view
}
