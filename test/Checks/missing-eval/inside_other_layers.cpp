#include <torch/torch.h>
namespace nn = torch::nn;

static float sumOf(const torch::Tensor &t) { return t.sum().item<float>(); }

float recurrent(const torch::Tensor &x) {
  nn::GRU stacked(nn::GRUOptions(8, 16).num_layers(2).dropout(0.2));
  nn::GRU single(nn::GRUOptions(8, 16).dropout(0.2));
  nn::GRU plain(nn::GRUOptions(8, 16).num_layers(2).dropout(0.0));
  const torch::NoGradGuard guard;
  const float right = sumOf(std::get<0>(single(x))) + sumOf(std::get<0>(plain(x)));
  return right + sumOf(std::get<0>(stacked(x))); // BUG: missing-eval
}

struct Block : nn::Module {
  torch::Tensor forward(const torch::Tensor &x) { return norm(x); }
  nn::BatchNorm1d norm = register_module("norm", nn::BatchNorm1d(4));
};

static nn::Sequential stage(int blocks) {
  nn::Sequential all;
  for (int i = 0; i < blocks; ++i)
    all->push_back(Block());
  return all;
}

float builtByALoop(const torch::Tensor &x, int blocks) {
  auto noisy = stage(blocks), quiet = stage(blocks);
  quiet->eval();
  const torch::NoGradGuard guard;
  const float right = sumOf(quiet->forward(x));
  return right + sumOf(noisy->forward(x)); // BUG: missing-eval
}
