// Forces are the gradient of the energy, so even evaluation needs the graph.
#include <torch/torch.h>

struct PotentialImpl : torch::nn::Module {
  std::tuple<torch::Tensor, torch::Tensor> forward(torch::Tensor positions) {
    positions.set_requires_grad(true);
    const auto energy = pair(positions).sum();
    return {energy, -torch::autograd::grad({energy}, {positions}, {}, true)[0]};
  }
  torch::nn::Linear pair = register_module("pair", torch::nn::Linear(3, 1));
};
TORCH_MODULE(Potential);

float error(Potential &model, const torch::Tensor &positions, const torch::Tensor &known) {
  model->eval();
  auto [energy, forces] = model->forward(positions);
  return torch::mse_loss(forces, known).item<float>() + energy.item<float>();
}

float energy(Potential &model, const torch::Tensor &positions) {
  return model->pair(positions).sum().item<float>(); // BUG: missing-no-grad
}
