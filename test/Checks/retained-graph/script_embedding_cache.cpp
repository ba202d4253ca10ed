// A search service caches embeddings from TorchScript encoders.
#include <torch/torch.h>
#include <torch/script.h>
#include <string>
#include <unordered_map>

class LiveIndex {
 public:
  explicit LiveIndex(const std::string& path) : encoder_(torch::jit::load(path)) {}

  void add(const std::string& key, const torch::Tensor& image) {
    std::vector<torch::jit::IValue> inputs{image};
    torch::Tensor embedding = encoder_.forward(inputs).toTensor(); // BUG: missing-no-grad
    cache_.emplace(key, embedding); // BUG: retained-graph
  }

  void add_guarded(const std::string& key, const torch::Tensor& image) {
    c10::InferenceMode mode;
    cache_.emplace(key, encoder_.forward({image}).toTensor());
  }

  float similarity(const std::string& a, const std::string& b) const {
    return (cache_.at(a) * cache_.at(b)).sum().item<float>();
  }

 private:
  torch::jit::Module encoder_;
  std::unordered_map<std::string, torch::Tensor> cache_;
};

float frozen_spread(const std::string& path, const std::vector<torch::Tensor>& images) {
  auto loaded = torch::jit::load(path);
  loaded.eval();
  auto frozen = torch::jit::freeze(loaded);
  std::vector<torch::Tensor> all;
  for (const auto& image : images) all.push_back(frozen.forward({image}).toTensor());
  return torch::cat(all).std().item<float>();
}
