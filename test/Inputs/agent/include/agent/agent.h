#pragma once
#include "agent/meters.h"

class Agent {
public:
  Agent();
  void learn(const torch::Tensor &states, const torch::Tensor &returns);
  torch::Tensor error(const torch::Tensor &states, const torch::Tensor &returns) {
    return torch::mse_loss(net_(states), returns);
  }

private:
  torch::nn::Linear net_{16, 4};
  torch::optim::SGD optimizer_;
  Meters meters_;
};

torch::Tensor load_table();
torch::Tensor load_returns(int count);
