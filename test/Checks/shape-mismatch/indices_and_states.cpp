#include <torch/torch.h>
namespace nn = torch::nn;
using torch::indexing::Slice;

torch::Tensor picked(const torch::Tensor &scores) {
  const auto table = torch::rand({100, 8});
  const auto rows = torch::randint(100, {16}, torch::kLong);
  const auto right = table.index({rows}) * table.index({rows, rows % 8}).unsqueeze(1);
  const auto masked = table.index({table.select(1, 0) > 0.5}).mm(torch::rand({16, 2})); // BUG: shape-mismatch
  return right + table.index({Slice(), rows % 8}); // BUG: shape-mismatch
}

torch::Tensor splitFromTheEnd(const torch::Tensor &x) {
  const auto parts = nn::Linear(8, 96)(x).chunk(3, -1);
  const auto right = nn::Linear(32, 8)(parts[0]);
  const auto colour = nn::Linear(8, 4)(x).index({"...", Slice(0, 3)});
  const auto wrong = nn::Linear(4, 8)(colour); // BUG: shape-mismatch
  return right + nn::Linear(96, 8)(parts[1]); // BUG: shape-mismatch
}

void states(const torch::Tensor &words) {
  nn::GRU gru(nn::GRUOptions(8, 16).num_layers(2).bidirectional(true).batch_first(true));
  const auto x = torch::rand({4, 5, 8});
  const torch::NoGradGuard guard;
  gru(x, torch::zeros({4, 4, 16}));
  gru(words, torch::zeros({4, 7, 16}));
  gru(x, torch::zeros({2, 4, 16})); // BUG: shape-mismatch
  gru(x, torch::zeros({4, 5, 16})); // BUG: shape-mismatch
}

torch::Tensor anchors(int64_t n, int64_t h, int64_t w, int64_t pixels) {
  const auto boxes = torch::rand({n, 9, 4, h, w}).permute({0, 3, 4, 1, 2});
  const auto right = boxes.view({n, h * w, 36}) + boxes.view({n, pixels, 36});
  return boxes.view({n, h * w * 9, 4}); // BUG: shape-mismatch
}

torch::Tensor pose(std::istream &in) {
  std::array<float, 16> numbers, zeroed{};
  for (float &one : numbers)
    in >> one;
  return torch::tensor(c10::ArrayRef<float>(numbers)).view({4, 4}) +
         torch::tensor(c10::ArrayRef<float>(zeroed)).view({4, 4});
}
