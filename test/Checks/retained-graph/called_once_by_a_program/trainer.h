#pragma once
#include <torch/torch.h>

struct Trainer {
  void step(const torch::Tensor &x);
  torch::Tensor total() const { return sum; }
  torch::nn::Linear net{8, 1};
  torch::Tensor sum = torch::zeros({});
};

struct Recurrence {
  void step(const torch::Tensor &x);
  torch::nn::Linear cell{8, 8};
  torch::Tensor state = torch::zeros({8});
};

float epoch(torch::nn::Linear net, const torch::Tensor &x, int steps);
torch::Tensor row(int64_t rows);
int predict(torch::nn::Linear net, const torch::Tensor &x);
