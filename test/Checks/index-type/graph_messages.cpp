// Message passing over a graph whose arrays come from a C library.
#include <torch/torch.h>
#include <vector>

class Graph {
 public:
  Graph(std::vector<int> sources, std::vector<int> kinds) {
    const auto n = static_cast<int64_t>(sources.size());
    source_ = torch::from_blob(sources.data(), {n}, torch::kInt).clone();
    kind_ = torch::from_blob(kinds.data(), {n}, torch::kInt).clone();
  }

  torch::Tensor messages(const torch::Tensor& nodes) const { return nodes.index_select(0, source_); }

  torch::Tensor aggregate(const torch::Tensor& edges, int64_t nodes) const {
    return torch::zeros({nodes, 16}).index_add(0, source_, edges);
  }

  torch::Tensor kind_features() const {
    return torch::one_hot(kind_, 4); // BUG: index-type
  }

  torch::Tensor kind_vectors(torch::nn::Embedding& table) const { return table(kind_); }

  void silence_sources(torch::Tensor& nodes) const {
    nodes.index_fill_(0, source_, 0); // BUG: index-type
  }

  void silence_sources_wide(torch::Tensor& nodes) const { nodes.index_fill_(0, source_.to(torch::kLong), 0); }

 private:
  torch::Tensor source_, kind_;
};

static torch::Tensor evenly_spaced(int64_t nodes, int64_t count) {
  return torch::linspace(0, nodes - 1, count).round();
}

torch::Tensor landmarks(const torch::Tensor& nodes) {
  return nodes.index({evenly_spaced(nodes.size(0), 8)}); // BUG: index-type
}

torch::Tensor random_landmarks(const torch::Tensor& nodes) {
  return nodes.index({torch::randperm(nodes.size(0)).slice(0, 0, 8)});
}

torch::Tensor strongest_neighbours(const torch::Tensor& features) {
  auto affinity = torch::rand({32, 32});
  auto [weights, neighbours] = affinity.topk(4, 1);
  auto picked = affinity.gather(1, neighbours);
  return picked + features.gather(1, weights); // BUG: index-type
}

torch::Tensor active_nodes(const torch::Tensor& nodes) {
  auto active = nodes.norm(2, 1) > 0.5;
  return nodes.index({active});
}
