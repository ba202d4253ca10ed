#include "lab/Agent.h"

void Agent::update(Rollout *rollout) {
  auto old = torch::stack(rollout->logprobs).detach();
  (torch::stack(rollout->values) * old).sum().backward();
  rollout->logprobs.clear();
  rollout->values.clear();
}

struct Precise : Objective {
  torch::Tensor target() override { return torch::rand({1}, torch::kDouble); }
};

torch::Tensor last_row() { return torch::randn({table_rows(), 1024})[1]; }
