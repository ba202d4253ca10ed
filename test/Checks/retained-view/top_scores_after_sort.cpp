// The best few candidates are taken from a very long score list.
#include <torch/torch.h>
#include <utility>

namespace ranking {

constexpr int64_t kCandidates = 5'000'000;
constexpr int64_t kShown = 10;

static torch::Tensor score_all() { return torch::rand({kCandidates}); }

torch::Tensor best_by_sort() {
  auto [values, order] = score_all().sort(0, /*descending=*/true);
  return order.slice(0, 0, kShown); // BUG: retained-view
}

torch::Tensor best_by_topk() {
  auto [values, order] = score_all().topk(kShown);
  return order;
}

torch::Tensor random_few() {
  return torch::randperm(kCandidates).narrow(0, 0, kShown); // BUG: retained-view
}

torch::Tensor random_few_scores() {
  auto scores = score_all();
  auto pick = torch::randperm(kCandidates).narrow(0, 0, kShown);
  return scores.index_select(0, pick);
}

}  // namespace ranking
