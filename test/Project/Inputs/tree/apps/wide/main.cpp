#include <lab/Agent.h>

int main() {
  Agent agent;
  Rollout rollout;
  std::vector<torch::Tensor> curve;
  for (int episode = 0; episode < 100; ++episode) {
    for (int step = 0; step < 50; ++step)
      agent.act(&rollout);
    agent.update(&rollout);
    curve.push_back(agent.learn());
  }
  torch::l1_loss(torch::rand({4}), reference());
}
