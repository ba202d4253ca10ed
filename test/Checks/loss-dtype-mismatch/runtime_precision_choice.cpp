// Precision chosen at run time, or not known at all, is not a mismatch.
#include <torch/torch.h>
#include <torch/script.h>
#include <string>

torch::Tensor either_precision(bool precise) {
  const auto type = precise ? torch::kFloat64 : torch::kFloat32;
  torch::nn::Linear net(4, 4);
  net->to(type);
  auto x = torch::randn({10, 4}, type);
  return torch::mse_loss(net(x), torch::ones({10, 4}, type));
}

torch::Tensor converted_together(bool precise) {
  auto guess = torch::randn({10, 4});
  auto truth = torch::randn({10, 4});
  if (precise) guess = guess.to(torch::kDouble);
  auto residual_scale = 2.0;
  if (precise) truth = truth.to(torch::kDouble);
  return residual_scale * torch::mse_loss(guess, truth);
}

torch::Tensor from_disk(const std::string& path) {
  torch::Tensor saved;
  torch::load(saved, path);
  return torch::mse_loss(saved, torch::zeros({10, 4}, torch::kDouble));
}

torch::Tensor scripted(torch::jit::Module& module, const torch::Tensor& x) {
  auto out = module.forward({x}).toTensor().to(torch::kFloat32);
  auto truth = torch::zeros({10, 4}, torch::kDouble);
  return torch::mse_loss(out, truth); // BUG: loss-dtype-mismatch
}
