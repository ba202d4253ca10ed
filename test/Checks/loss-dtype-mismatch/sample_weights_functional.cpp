// Input and target agree, and the weight is the odd one out.
#include <torch/torch.h>
#include <vector>

namespace F = torch::nn::functional;

torch::Tensor weighted_losses(std::vector<double>& importance, const std::vector<double>& class_cost) {
  const int64_t n = static_cast<int64_t>(importance.size());
  auto logits = torch::randn({n}, torch::requires_grad());
  auto truth = torch::rand({n}).round();
  auto borrowed = torch::from_blob(importance.data(), {n}, at::kDouble);
  auto copied = torch::tensor(importance);

  F::BinaryCrossEntropyFuncOptions exact;
  exact.weight(borrowed);
  F::BinaryCrossEntropyFuncOptions rounded;
  rounded.weight(copied);

  auto a = F::binary_cross_entropy(logits.sigmoid(), truth, exact); // BUG: loss-dtype-mismatch
  auto b = F::binary_cross_entropy(logits.sigmoid(), truth, rounded);
  auto c = torch::binary_cross_entropy_with_logits(logits, truth, {}, borrowed); // BUG: loss-dtype-mismatch
  auto d = torch::binary_cross_entropy_with_logits(logits, truth, copied);

  auto log_p = torch::randn({n, 3}).log_softmax(1);
  auto labels = torch::zeros({n}, torch::kLong);
  torch::nn::NLLLoss costly(torch::nn::NLLLossOptions().weight(at::tensor(class_cost)));
  auto e = costly(log_p, labels); // BUG: loss-dtype-mismatch
  return a + b + c + d + e;
}
