// Labels, positions and shortlists for a music genre classifier.
#include <torch/torch.h>
#include <vector>

namespace F = torch::nn::functional;

struct Config {
  static constexpr int64_t genres = 4;
  static constexpr int64_t max_frames = 128;
};

struct GenreNetImpl : torch::nn::Module {
  GenreNetImpl() {
    position = register_module("position", torch::nn::Embedding(Config::max_frames, 16));
    head = register_module("head", torch::nn::Linear(16, Config::genres));
  }

  torch::Tensor positions_from_one() {
    return position(torch::arange(1, Config::max_frames + 1)); // BUG: index-out-of-range
  }

  torch::Tensor positions_wrapped() { return position(torch::arange(2 * Config::max_frames) % Config::max_frames); }

  torch::Tensor calibration_loss() {
    auto logits = head(torch::randn({4, 16}));
    return F::cross_entropy(logits, torch::tensor({1, 2, 3, 4})); // BUG: index-out-of-range
  }

  torch::Tensor calibration_loss_shifted() {
    auto logits = head(torch::randn({4, 16}));
    return F::cross_entropy(logits, torch::tensor({1, 2, 3, 4}) - 1);
  }

  torch::Tensor partly_labelled_loss() {
    auto logits = head(torch::randn({3, 16}));
    torch::nn::CrossEntropyLoss criterion(torch::nn::CrossEntropyLossOptions().ignore_index(9));
    return criterion(logits, torch::tensor({0, 9, 3})) + F::cross_entropy(logits, torch::tensor({0, -100, 3}));
  }

  torch::Tensor shortlist(const torch::Tensor& clip) {
    auto logits = head(clip); // BUG: missing-no-grad
    return std::get<1>(logits.topk(5, -1)); // BUG: index-out-of-range
  }

  torch::Tensor shortlist_capped(const torch::Tensor& clip) {
    auto logits = head(clip); // BUG: missing-no-grad
    return std::get<1>(logits.topk(std::min<int64_t>(5, logits.size(-1)), -1));
  }

  torch::nn::Embedding position{nullptr};
  torch::nn::Linear head{nullptr};
};

torch::Tensor unknown_genre_code() {
  auto label = torch::full({8}, Config::genres, torch::kLong);
  return F::one_hot(label, Config::genres); // BUG: index-out-of-range
}

torch::Tensor unknown_genre_code_clamped() {
  auto label = torch::full({8}, Config::genres, torch::kLong);
  label.clamp_max_(Config::genres - 1);
  return F::one_hot(label, Config::genres);
}
