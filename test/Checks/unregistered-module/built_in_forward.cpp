#include <torch/torch.h>
namespace nn = torch::nn;

struct Head : nn::Module {
  nn::Linear lazy{nullptr};
  torch::Tensor forward(torch::Tensor x) {
    if (!lazy)
      lazy = register_module("lazy", nn::Linear(x.size(-1), 8));
    nn::Conv1d blur(1, 1, 3);
    blur->weight.data().fill_(0.3);
    nn::Linear out(8, 2); // BUG: unregistered-module
    return out(nn::ReLU()(lazy(blur(x))));
  }
};
