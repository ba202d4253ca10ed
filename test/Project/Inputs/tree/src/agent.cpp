#include <lab/Agent.h>

Agent::Agent() : net(4, 1) {}

torch::Tensor Agent::learn() {
  auto loss = net(torch::randn({4})).sum();
  loss.backward();
  return loss;
}

void Agent::act(Rollout *rollout) {
  rollout->logprobs.push_back(net(torch::randn({4})));
  rollout->values.push_back(net(torch::randn({4})));
}

torch::Tensor Agent::error() {
  return torch::l1_loss(net(torch::randn({4})), objective().target());
}
