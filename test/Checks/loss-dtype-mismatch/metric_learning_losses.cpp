// Losses with three tensors can mix in any of them.
#include <torch/torch.h>

namespace F = torch::nn::functional;

struct Embedder {
  torch::nn::Linear proj{128, 32};

  torch::Tensor embed() { return F::normalize(proj(torch::randn({64, 128}))); }
  static torch::Tensor stored() { return torch::randn({64, 32}, torch::dtype(torch::kDouble)); }

  torch::Tensor triplets() {
    auto anchor = embed(), positive = embed();
    auto fresh = F::triplet_margin_loss(anchor, positive, embed());
    auto mined = F::triplet_margin_loss(anchor, positive, stored()); // BUG: loss-dtype-mismatch
    return fresh + mined;
  }

  torch::Tensor pairs() {
    auto same = torch::ones({64});
    auto good = torch::cosine_embedding_loss(embed(), stored().toType(torch::kFloat), same);
    auto bad = torch::cosine_embedding_loss(embed(), stored(), same); // BUG: loss-dtype-mismatch
    return good + bad;
  }

  torch::Tensor ranks() {
    torch::nn::MarginRankingLoss ranking;
    auto left = embed().sum(1), right = embed().sum(1);
    auto good = ranking(left, right, torch::ones_like(left));
    auto bad = ranking(left, right, torch::ones_like(left, torch::kDouble)); // BUG: loss-dtype-mismatch
    return good + bad;
  }
};
