// What a mask selects is transferred in one piece.
#include <torch/torch.h>

void suppress(const torch::Tensor &scores);

void per_image(const torch::Tensor &raw) {
  auto scores = raw.to(torch::kCUDA).sigmoid();
  for (int64_t image = 0; image < scores.size(0); ++image) {
    auto row = scores[image];
    suppress(row.index({row > 0.5}).cpu());
  }
}

double per_score(const torch::Tensor &raw) {
  auto scores = raw.to(torch::kCUDA).sigmoid();
  double total = 0;
  for (int64_t i = 0; i < scores.size(0); ++i)
    total += scores[i].item<double>(); // BUG: sync-in-loop
  return total;
}
