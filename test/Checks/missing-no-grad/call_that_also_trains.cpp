// A guard around `act` would make its update throw.
#include <torch/torch.h>

struct Agent {
  torch::Tensor act(const torch::Tensor &state, bool update) {
    if (update)
      net(state).sum().backward();
    return net(state);
  }
  torch::nn::Linear net{4, 2};
};

void imitate(Agent &agent, const torch::Tensor &state) { agent.act(state, false).sum().backward(); }

int64_t choose(Agent &agent, const torch::Tensor &state) { return agent.act(state, true).argmax().item<int64_t>(); }

int64_t peek(Agent &agent, const torch::Tensor &state) {
  return agent.net(state).argmax().item<int64_t>(); // BUG: missing-no-grad
}
