#include <torch/torch.h>

torch::Tensor gated(torch::Tensor x) {
  torch::nn::Linear value(8, 4), gate(8, 4);
  auto input = x.to(torch::kDouble);
  auto y = value(input); // BUG: input-dtype-mismatch
  return y * gate(input);
}
