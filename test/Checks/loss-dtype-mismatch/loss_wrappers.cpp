// Losses sit in helpers, and what the callers pass decides.
#include <torch/torch.h>
#include <functional>

namespace {

torch::Tensor rmse(const torch::Tensor& guess, const torch::Tensor& truth) {
  return torch::mse_loss(guess, truth).sqrt(); // BUG: loss-dtype-mismatch
}

torch::Tensor tolerant_mae(const torch::Tensor& guess, torch::Tensor truth) {
  if (truth.scalar_type() != guess.scalar_type()) truth = truth.to(guess.scalar_type());
  return torch::l1_loss(guess, truth);
}

torch::Tensor matched_huber(const torch::Tensor& guess, const torch::Tensor& truth) {
  return torch::huber_loss(guess, truth);
}

}  // namespace

int main() {
  auto guess = torch::randn({30}, torch::requires_grad());
  auto measured = torch::arange(30, torch::kFloat64);
  auto total = rmse(guess, measured);
  total = total + tolerant_mae(guess, measured);
  total = total + matched_huber(guess, measured.to(torch::kFloat));
  total = total + matched_huber(guess.to(torch::kDouble), measured);
  total.backward();
}
