#include <torch/torch.h>

void penalise(torch::Tensor ids) {
  auto logits = torch::zeros({2, 100}, torch::kHalf), penalty = torch::ones({2, 1});
  logits.scatter_(1, ids, 1).scatter_(1, ids, penalty.to(torch::kHalf));
  logits.scatter_(1, ids, penalty); // BUG: input-dtype-mismatch
}

torch::Tensor padded(torch::Tensor codes) {
  auto planes = torch::nn::ZeroPad2d(1)(torch::one_hot(codes, 16).permute({0, 3, 1, 2}));
  return torch::nn::Conv2d(16, 8, 3)(planes); // BUG: input-dtype-mismatch
}
