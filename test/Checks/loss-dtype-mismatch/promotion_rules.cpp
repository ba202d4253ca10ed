// Which expressions turn a float target into a double one.
#include <torch/torch.h>

torch::Tensor blended_targets(double scale) {
  auto estimate = torch::randn({50}, torch::requires_grad());
  auto narrow = torch::rand({50});
  auto wide = torch::rand({50}, torch::kDouble);
  auto counts = torch::arange(50);
  auto sum = torch::zeros({});

  // Numbers and 0-dim tensors do not widen a vector.
  sum = sum + torch::l1_loss(estimate, narrow * scale);
  sum = sum + torch::l1_loss(estimate, narrow - wide.mean());
  sum = sum + torch::l1_loss(estimate, counts / 50.0);
  sum = sum + torch::l1_loss(estimate, narrow.clone().mul_(wide));
  sum = sum + torch::l1_loss(estimate, narrow * (wide > 0.5));

  // Vectors do.
  sum = sum + torch::l1_loss(estimate, narrow / wide); // BUG: loss-dtype-mismatch
  sum = sum + torch::l1_loss(estimate, torch::where(narrow > 0.5, narrow, wide)); // BUG: loss-dtype-mismatch
  sum = sum + torch::l1_loss(estimate, torch::cat({narrow.slice(0, 0, 25), wide.slice(0, 25)})); // BUG: loss-dtype-mismatch
  sum = sum + torch::l1_loss(estimate, counts * wide.max()); // BUG: loss-dtype-mismatch

  // Both sides widened.
  sum = sum + torch::l1_loss(estimate * wide, narrow * wide);
  return sum;
}
