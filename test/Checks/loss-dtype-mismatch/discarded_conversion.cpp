// Tensor::to returns its result and leaves the receiver as it was.
#include <torch/torch.h>

namespace F = torch::nn::functional;

static torch::Tensor read_mask() { return (torch::rand({4, 1, 32, 32}) > 0.5).to(torch::kDouble); }

torch::Tensor segment_forgetful() {
  torch::nn::Conv2d net(torch::nn::Conv2dOptions(3, 1, 3).padding(1));
  auto mask = read_mask();
  mask.to(torch::kFloat); // BUG: discarded-result
  return F::binary_cross_entropy(net(torch::rand({4, 3, 32, 32})).sigmoid(), mask); // BUG: loss-dtype-mismatch
}

torch::Tensor segment_moved(torch::Device device) {
  auto probs = torch::rand({4, 1, 32, 32}).to(device);
  auto mask = read_mask().to(device);
  return F::binary_cross_entropy(probs, mask); // BUG: loss-dtype-mismatch
}

torch::Tensor segment_converted(torch::Device device) {
  auto probs = torch::rand({4, 1, 32, 32}).to(device);
  auto mask = read_mask().to(device, torch::kFloat);
  return F::binary_cross_entropy(probs, mask);
}

torch::Tensor segment_staged() {
  auto staging = torch::empty({4, 1, 32, 32});
  staging.copy_(read_mask());
  return F::binary_cross_entropy(torch::rand({4, 1, 32, 32}), staging);
}
