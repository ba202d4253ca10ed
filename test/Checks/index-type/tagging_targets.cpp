// Builds targets and token inputs for a character tagger.
#include <torch/torch.h>
#include <string>
#include <vector>

namespace F = torch::nn::functional;

struct CharTaggerImpl : torch::nn::Module {
  CharTaggerImpl() {
    chars = register_module("chars", torch::nn::Embedding(256, 24));
    tags = register_module("tags", torch::nn::Linear(24, 5));
  }

  torch::Tensor from_text(std::string text) {
    auto bytes = torch::from_blob(text.data(), {static_cast<int64_t>(text.size())}, torch::kUInt8);
    return tags(chars(bytes)); // BUG: index-type
  }

  torch::Tensor from_codes(const std::vector<int>& codes) { return tags(chars(torch::tensor(codes))); }

  torch::Tensor with_start_token(const std::vector<int>& codes) {
    auto ids = torch::cat({torch::ones({1}), torch::tensor(codes)});
    return tags(chars->forward(ids)); // BUG: index-type
  }

  torch::Tensor with_end_token(const std::vector<int>& codes) {
    auto ids = torch::cat({torch::tensor(codes), torch::full({1}, 2)});
    return tags(chars->forward(ids));
  }

  torch::nn::Embedding chars{nullptr};
  torch::nn::Linear tags{nullptr};
};
TORCH_MODULE(CharTagger);

struct Labelled {
  torch::Tensor logits, gold;
};

static Labelled annotate(CharTagger& model, const std::vector<int>& codes, const std::vector<int>& gold) {
  return {model->from_codes(codes), torch::tensor(gold, torch::kInt32)};
}

torch::Tensor tag_loss(CharTagger& model, const std::vector<int>& codes, const std::vector<int>& gold) {
  torch::nn::CrossEntropyLoss criterion;
  auto item = annotate(model, codes, gold);
  return criterion(item.logits, item.gold); // BUG: index-type
}

torch::Tensor tag_loss_compact(CharTagger& model, const std::vector<int>& codes, const std::vector<int>& gold) {
  auto item = annotate(model, codes, gold);
  return F::nll_loss(item.logits.view({-1, 5}).log_softmax(1), item.gold.to(torch::kByte));
}

torch::Tensor boundary_loss(const torch::Tensor& log_probs, const torch::Tensor& gaps) {
  auto is_boundary = gaps > 0.2;
  return F::nll_loss(log_probs, is_boundary); // BUG: index-type
}

torch::Tensor boundary_loss_counted(const torch::Tensor& log_probs, const torch::Tensor& gaps) {
  auto level = torch::stack({gaps > 0.2, gaps > 0.6}).sum(0);
  return F::nll_loss(log_probs, level);
}
