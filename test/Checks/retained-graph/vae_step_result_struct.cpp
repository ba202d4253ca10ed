// A VAE step returns a struct of terms, and the caller files it away.
#include <torch/torch.h>
#include <iostream>
#include <vector>

struct StepResult {
  torch::Tensor reconstruction, divergence;
  StepResult detached() const { return {reconstruction.detach(), divergence.detach()}; }
};

struct Vae : torch::nn::Module {
  Vae() {
    register_module("mu", mu);
    register_module("log_var", log_var);
    register_module("decode", decode);
  }
  StepResult terms(const torch::Tensor& x) {
    auto m = mu(x), v = log_var(x);
    auto z = m + torch::randn_like(m) * (0.5 * v).exp();
    return {(decode(z) - x).square().sum(), -0.5 * (1 + v - m.pow(2) - v.exp()).sum()};
  }
  torch::nn::Linear mu{784, 20}, log_var{784, 20}, decode{20, 784};
};

int main() {
  Vae vae;
  torch::optim::Adam adam(vae.parameters(), 1e-3);
  std::vector<StepResult> every_step, every_step_cut;
  std::vector<float> divergences;
  for (auto i : c10::irange(5000)) {
    StepResult r = vae.terms(torch::rand({100, 784}));
    adam.zero_grad();
    (r.reconstruction + r.divergence).backward();
    adam.step();
    every_step.push_back(r); // BUG: retained-graph
    every_step_cut.push_back(r.detached());
    if (i % 10 == 0) divergences.push_back(r.divergence.item().toFloat());
  }
  std::cout << every_step.size() << ' ' << every_step_cut.size() << ' ' << divergences.back() << '\n';
}
