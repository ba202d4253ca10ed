#include <torch/torch.h>

struct Net : torch::nn::Module {
  Net() {
    register_parameter("weight", layer->weight);
    register_parameter("bias", layer->bias);
  }
  torch::Tensor forward(const torch::Tensor &x) { return forgotten(layer(x)); }
  torch::nn::Linear layer{4, 4};
  torch::nn::Dropout forgotten{0.5}; // BUG: unregistered-module
};

void train() {
  Net net;
  net.to(torch::kCUDA);
  net.forward(torch::rand({8, 4}, torch::kCUDA)).sum().backward();
}
