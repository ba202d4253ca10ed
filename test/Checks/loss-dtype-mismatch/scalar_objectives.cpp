// Zero-dimensional tensors mix in a loss as well.
#include <torch/torch.h>

torch::Tensor match_moments(double wanted_mean, double wanted_spread) {
  auto samples = torch::randn({1000}, torch::requires_grad());
  auto mean = samples.mean();
  auto spread = samples.std();

  auto loss = torch::mse_loss(mean, torch::tensor(wanted_mean));
  loss = loss + torch::mse_loss(mean, torch::scalar_tensor(wanted_mean));
  loss = loss + torch::mse_loss(spread, torch::tensor(wanted_spread, torch::kDouble)); // BUG: loss-dtype-mismatch

  auto observed = torch::randn({1000}, torch::kDouble);
  loss = loss + torch::l1_loss(mean, observed.mean()); // BUG: loss-dtype-mismatch
  loss = loss + torch::l1_loss(mean, torch::tensor(observed.mean().item<double>()));

  // Two 0-dim tensors promote each other; a vector is not widened by one.
  auto shifted = spread.detach() + observed.std();
  loss = loss + torch::l1_loss(spread, shifted); // BUG: loss-dtype-mismatch
  auto rescaled = samples.detach() * observed.std();
  loss = loss + torch::l1_loss(samples, rescaled);

  return loss;
}

int main() { match_moments(0.5, 2.0).backward(); }
