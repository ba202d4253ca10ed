// A sentence index keeps the first token of each encoded document.
#include <torch/torch.h>
#include <string>
#include <unordered_map>

class SentenceIndex {
 public:
  void insert(const std::string& id) {
    torch::InferenceMode inference;
    auto hidden = project_(torch::randn({4096, 128}));
    vectors_[id] = hidden.select(0, 0); // BUG: retained-view
  }

  void insert_pooled(const std::string& id) {
    torch::InferenceMode inference;
    auto hidden = project_(torch::randn({4096, 128}));
    vectors_[id] = hidden.slice(0, 0, 4).mean(0);
  }

  // Training reads the same token, and backward needs the rest anyway.
  torch::Tensor first_token() {
    auto hidden = project_(torch::randn({4096, 128})).tanh();
    return hidden.select(0, 0);
  }

 private:
  torch::nn::Linear project_{128, 768};
  std::unordered_map<std::string, torch::Tensor> vectors_;
};
