#pragma once
#include <torch/torch.h>

torch::Tensor last(const torch::Tensor &x, bool legacy);
torch::Tensor row(int64_t rows, int64_t which);
int predict(torch::nn::Linear net, const torch::Tensor &x);

class Agent {
public:
  int act(const torch::Tensor &x);
  void update();
  float peek(const torch::Tensor &x);

private:
  torch::nn::Linear policy{4, 2};
  std::vector<torch::Tensor> logProbs;
};
