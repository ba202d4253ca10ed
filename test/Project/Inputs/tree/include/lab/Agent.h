#pragma once
#include <torch/torch.h>
#include <vector>

struct Rollout {
  std::vector<torch::Tensor> logprobs, values;
};

struct Objective {
  virtual ~Objective() = default;
  virtual torch::Tensor target() = 0;
};
Objective &objective();

class Agent {
public:
  Agent();
  torch::Tensor learn();
  void act(Rollout *rollout);
  void update(Rollout *rollout);
  torch::Tensor error();

private:
  torch::nn::Linear net;
};

torch::Tensor reference();
int table_rows();

inline torch::Tensor first_row() { return torch::randn({512, 512})[0]; }
