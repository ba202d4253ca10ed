#include "agent/agent.h"

Agent::Agent() : optimizer_(net_->parameters(), 0.1) {}

void Agent::learn(const torch::Tensor &states, const torch::Tensor &returns) {
  auto values = net_(states);
  auto loss = error(states, returns) + values.mean();
  optimizer_.zero_grad();
  loss.backward();
  optimizer_.step();
  meters_.add(loss);
}
