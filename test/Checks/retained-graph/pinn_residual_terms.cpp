// Terms of a physics loss are returned or given to autograd::grad; the curve is only returned.
#include <torch/torch.h>
#include <vector>

static torch::Tensor slope(const torch::Tensor& u, const torch::Tensor& x) {
  return torch::autograd::grad({u}, {x}, {torch::ones_like(u)}, true, true)[0];
}

std::vector<torch::Tensor> residuals(torch::nn::Sequential& field, int regions) {
  std::vector<torch::Tensor> terms;
  for (int r = 0; r < regions; ++r) {
    auto x = (torch::rand({256, 1}) + r).requires_grad_(true);
    auto u = field->forward(x);
    terms.push_back((slope(u, x) - u).square().mean());
  }
  return terms;
}

float sensitivity(torch::nn::Sequential& field) {
  auto x = torch::rand({256, 1}, torch::requires_grad());
  std::vector<torch::Tensor> energies;
  for (int k = 1; k <= 8; ++k) energies.push_back(field->forward(x * k).square().sum());
  return torch::autograd::grad(energies, {x})[0].norm().item<float>();
}

std::vector<torch::Tensor> solve(torch::nn::Sequential& field, int iterations) {
  torch::optim::Adam adam(field->parameters(), 1e-3);
  std::vector<torch::Tensor> curve;
  curve.reserve(iterations);
  for (int i = 0; i < iterations; ++i) {
    adam.zero_grad();
    auto total = torch::stack(residuals(field, 4)).sum();
    total.backward();
    adam.step();
    curve.push_back(std::move(total)); // BUG: retained-graph
  }
  return curve;
}
