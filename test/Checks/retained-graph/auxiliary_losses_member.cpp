// Layers push auxiliary losses into a member that the trainer differentiates and clears.
#include <torch/torch.h>
#include <vector>

struct RouterImpl : torch::nn::Module {
  torch::nn::Linear gate = register_module("gate", torch::nn::Linear(48, 8));
  std::vector<torch::Tensor> balance_terms;
  std::vector<torch::Tensor> usage;
  torch::Tensor last_weights;

  torch::Tensor forward(const torch::Tensor& x) {
    auto weights = gate(x).softmax(-1);
    balance_terms.push_back(weights.mean(0).var());
    usage.push_back(weights.argmax(-1).bincount({}, 8));
    last_weights = weights;
    return weights;
  }

  torch::Tensor take_balance() {
    auto sum = torch::stack(balance_terms).sum();
    balance_terms.clear();
    return sum;
  }
};
TORCH_MODULE(Router);

torch::Tensor train_router(Router router, int steps) {
  torch::optim::Adam opt(router->parameters());
  torch::Tensor curve = torch::empty({0});
  for (int s = 0; s < steps; ++s) {
    auto loss = router(torch::randn({64, 48})).square().mean();
    loss = loss + router(torch::randn({64, 48})).square().mean();
    loss = loss + 0.01 * router->take_balance();
    opt.zero_grad();
    loss.backward();
    opt.step();
    curve = torch::cat({curve, loss.unsqueeze(0)}); // BUG: retained-graph
  }
  return curve;
}
