// The default dtype is raised for a reference computation and then put back.
#include <torch/torch.h>
#include <iostream>

static void use_doubles() { torch::set_default_dtype(torch::scalarTypeToTypeMeta(torch::kDouble)); }
static void use_floats() { torch::set_default_dtype(torch::scalarTypeToTypeMeta(torch::kFloat)); }

int main() {
  use_doubles();
  auto grid = torch::linspace(0, 1, 101).unsqueeze(1);
  auto reference = torch::exp(-grid);
  std::cout << torch::mse_loss(1 - grid, reference).item<double>() << '\n';
  std::cout << torch::mse_loss(torch::ones({101, 1}, torch::kDouble), reference).item<double>() << '\n';
  use_floats();

  torch::nn::Linear net(1, 1);
  torch::optim::SGD opt(net->parameters(), 0.1);
  auto x = torch::linspace(0, 1, 101).unsqueeze(1);
  for (int i = 0; i < 100; ++i) {
    opt.zero_grad();
    auto fit = torch::nn::functional::huber_loss(net(x), reference); // BUG: loss-dtype-mismatch
    auto anchor = torch::nn::functional::huber_loss(net(x), torch::exp(-x));
    (fit + anchor).backward();
    opt.step();
  }
}
