// One piece of a split keeps the whole; all the pieces together waste nothing.
#include <torch/torch.h>
#include <vector>

namespace {
constexpr int kShards = 200;
torch::Tensor load_corpus() { return torch::randint(50000, {kShards * 1000, 32}, torch::kLong); }
}  // namespace

torch::Tensor my_shard(int rank) {
  std::vector<torch::Tensor> shards = load_corpus().chunk(kShards);
  return shards[rank]; // BUG: retained-view
}

torch::Tensor my_shard_owned(int rank) {
  std::vector<torch::Tensor> shards = load_corpus().chunk(kShards);
  return shards.at(rank).clone();
}

std::vector<torch::Tensor> all_shards() { return load_corpus().split(1000); }

torch::Tensor first_column() {
  auto columns = load_corpus().unbind(1);
  return columns.front(); // BUG: retained-view
}

std::vector<torch::Tensor> all_columns() {
  std::vector<torch::Tensor> kept;
  for (const auto& column : load_corpus().unbind(1)) kept.push_back(column);
  return kept;
}
