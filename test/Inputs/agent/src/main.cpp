#include "agent/agent.h"

int main(int argc, char **) {
  Agent agent;
  std::vector<torch::Tensor> firsts;
  for (int step = 0; step < 1000; ++step) {
    auto table = load_table();
    auto first = table[0];
    firsts.push_back(first);
    auto states = torch::randn({argc, 16});
    agent.learn(states, load_returns(argc));
  }
}
