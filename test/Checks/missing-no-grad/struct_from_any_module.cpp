// The module behind an `AnyModule` is not known, and neither is the field that holds its graph.
#include <torch/torch.h>

struct Heads {
  torch::Tensor action, value;
};

void learn(torch::nn::AnyModule &net, const torch::Tensor &state) {
  const Heads out = net.forward<Heads>(state);
  (out.action.sum() + out.value.sum()).backward();
}

float rate(torch::nn::AnyModule &net, const torch::Tensor &state) {
  return net.forward(state).sum().item<float>(); // BUG: missing-no-grad
}
