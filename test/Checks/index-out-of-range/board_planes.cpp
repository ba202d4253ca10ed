// Encodes a connect-four board and reads a network's answers.
#include <torch/torch.h>
#include <vector>

constexpr int64_t kRows = 6, kColumns = 7;

struct Position {
  torch::Tensor planes = torch::zeros({2, kRows, kColumns});

  void mark_top_right() {
    planes.index_put_({0, kColumns - 1, kRows - 1}, 1); // BUG: index-out-of-range
  }

  void mark_bottom_right() { planes.index_put_({0, -kRows, kColumns - 1}, 1); }

  torch::Tensor mirrored() const {
    return planes.flip({3}); // BUG: index-out-of-range
  }

  torch::Tensor mirrored_batch() const { return planes.unsqueeze(0).flip({3}); }

  torch::Tensor with_turn_plane() const {
    auto all = torch::cat({planes, torch::ones({1, kRows, kColumns})});
    return all[2];
  }
};

static torch::Tensor occupancy(const torch::Tensor& raw) { return raw.view({2, kRows, kColumns}).sum(0); }

int64_t board_width(const torch::Tensor& raw) {
  return occupancy(raw).size(2); // BUG: index-out-of-range
}

int64_t board_width_any(const torch::Tensor& raw) {
  auto cells = occupancy(raw);
  return cells.dim() > 2 ? cells.size(2) : cells.size(-1);
}

torch::Tensor edge_column_scores(const torch::Tensor& raw) {
  torch::nn::Linear policy(kRows * kColumns, kColumns);
  auto scores = policy(occupancy(raw).view({1, -1}));
  auto edges = torch::tensor({{0, -1}});
  return scores.gather(1, edges); // BUG: index-out-of-range
}

torch::Tensor edge_columns(const torch::Tensor& raw) {
  return occupancy(raw).index({torch::indexing::Slice(), torch::tensor({0, -1})});
}

torch::Tensor outcome_loss(const torch::Tensor& features) {
  torch::nn::Linear outcome(32, 3);
  auto results = torch::tensor({-1, 0, 1, 1});
  return torch::nll_loss(outcome(features.view({4, 32})).log_softmax(1), results); // BUG: index-out-of-range
}

torch::Tensor outcome_loss_offset(const torch::Tensor& features) {
  torch::nn::Linear outcome(32, 3);
  auto results = torch::tensor({-1, 0, 1, 1});
  results += 1;
  return torch::nll_loss(outcome(features.view({4, 32})).log_softmax(1), results);
}
