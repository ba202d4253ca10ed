// A model keeps its precision through a checkpoint, unless its input shows otherwise.
#include <torch/torch.h>

namespace nn = torch::nn;

struct BlockImpl : nn::Module {
  nn::Linear inner = register_module("inner", nn::Linear(8, 8));
  torch::Tensor forward(torch::Tensor x) { return x + inner(x); }
};
TORCH_MODULE(Block);

torch::Tensor resumed(const torch::Tensor& x, int depth) {
  nn::Sequential net(nn::Linear(4, 8), nn::Functional(torch::tanh));
  for (int i = 0; i < depth; ++i)
    net->push_back(Block());
  torch::load(net, "net.pt");
  auto parts = net->forward(x).split_with_sizes({6, 2}, 1);
  return torch::mse_loss(parts[1], torch::zeros({16, 2}, torch::kDouble)); // BUG: loss-dtype-mismatch
}

torch::Tensor saved_in_double() {
  nn::Linear net(4, 2);
  torch::load(net, "double.pt");
  return torch::mse_loss(net(torch::rand({16, 4}, torch::kDouble)), torch::zeros({16, 2}, torch::kDouble));
}

torch::Tensor widened_inside() {
  nn::Sequential net(nn::Linear(4, 2), nn::Functional([](torch::Tensor t) { return t.to(torch::kDouble); }));
  return torch::mse_loss(net->forward(torch::rand({16, 4})), torch::zeros({16, 2}, torch::kDouble));
}

static torch::Tensor scores(const torch::Tensor* chances, const torch::Tensor* logits) {
  return chances != nullptr ? torch::logit(*chances) : *logits;
}

torch::Tensor from_chances() {
  const auto chances = torch::rand({4});
  const auto taken = torch::ones({4}, torch::kDouble);
  return torch::binary_cross_entropy_with_logits(scores(&chances, nullptr), taken); // BUG: loss-dtype-mismatch
}
