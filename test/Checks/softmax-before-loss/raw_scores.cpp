#include <torch/torch.h>

torch::Tensor losses(torch::nn::Linear &head, torch::Tensor x, torch::Tensor labels) {
  auto scores = head(x).view({-1, 10}), shifted = head(x);
  shifted -= shifted.logsumexp(1, true);
  auto right = torch::nll_loss(scores.log_softmax(1), labels) + torch::nll_loss(shifted, labels);
  return right + torch::nll_loss(scores, labels); // BUG: softmax-before-loss
}

torch::Tensor crossEntropyWrittenOut(torch::Tensor x, torch::Tensor labels) {
  auto scores = torch::nn::Linear(8, 8)(x);
  return (torch::nll_loss(scores, labels, {}, at::Reduction::None) + scores.logsumexp(1)).mean();
}

torch::Tensor partitionWrittenOut(torch::Tensor x, torch::Tensor labels) {
  auto scores = torch::nn::Linear(4, 3)(x);
  return torch::nll_loss(scores, labels) + scores.exp().sum(1).log().mean();
}
