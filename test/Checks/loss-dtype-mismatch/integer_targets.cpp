#include <torch/torch.h>

torch::Tensor tags(torch::Tensor scores, torch::Tensor labels) {
  auto target = torch::one_hot(labels, 20);
  auto right = torch::binary_cross_entropy_with_logits(scores, target.to(torch::kFloat)) + torch::l1_loss(scores, target);
  return right + torch::binary_cross_entropy_with_logits(scores, target); // BUG: loss-dtype-mismatch
}
