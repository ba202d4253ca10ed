#include <torch/torch.h>
namespace nn = torch::nn;

torch::Tensor named(const torch::Tensor &x) {
  nn::Sequential net({{"hidden", nn::Linear(8, 64)}, {"head", nn::Linear(32, 2)}});
  return net->forward(x); // BUG: shape-mismatch
}

torch::Tensor withFunctions(const torch::Tensor &x) {
  nn::Sequential net(nn::Linear(8, 64), nn::Functional(torch::relu), nn::Linear(32, 2));
  const std::function<torch::Tensor(const torch::Tensor &)> activation = torch::tanh;
  const auto second = nn::Linear(32, 2)(activation(nn::Linear(8, 64)(x))); // BUG: shape-mismatch
  return net->forward(x) + second; // BUG: shape-mismatch
}

static nn::Sequential perceptron(int depth, int64_t outputs) {
  nn::Sequential net(nn::Linear(8, 64));
  for (int i = 0; i < depth; ++i)
    net->push_back(nn::Linear(64, 64));
  net->push_back(nn::Linear(64, outputs));
  net->push_back(nn::Tanh());
  return net;
}

torch::Tensor builtByALoop(const torch::Tensor &x, int depth) {
  const auto right = nn::Linear(4, 1)(perceptron(depth, 4)->forward(x));
  return right + nn::Linear(64, 1)(perceptron(depth, 4)->forward(x)); // BUG: shape-mismatch
}

torch::Tensor perhapsProjected(const torch::Tensor &x, int depth, bool projects) {
  auto net = perceptron(depth, 4);
  if (projects)
    net->push_back(nn::Linear(4, 2));
  return nn::Linear(projects ? 2 : 4, 1)(net->forward(x));
}

torch::Tensor loopAfterTheHead(const torch::Tensor &x, int depth) {
  auto net = perceptron(depth, 4);
  for (int i = 0; i < depth; ++i)
    net->push_back(nn::Linear(i ? 9 : 4, 9));
  return nn::Linear(9, 1)(net->forward(x));
}
