#include "pick.h"

torch::Tensor last(const torch::Tensor &x, bool legacy) {
  if (legacy)
    return x[x.size(0)]; // BUG: index-out-of-range
  return x[-1];
}

torch::Tensor row(int64_t rows, int64_t which) {
  return torch::rand({rows, 1024})[which]; // BUG: retained-view
}

// Its other callers may hold a guard, as the test does.
int predict(torch::nn::Linear net, const torch::Tensor &x) { return net(x).argmax().item<int>(); }

// A test that only acts does not show what the graphs are for.
int Agent::act(const torch::Tensor &x) {
  const auto scores = policy(x).log_softmax(-1);
  const int action = scores.exp().multinomial(1).item<int>();
  logProbs.push_back(scores[action]);
  return action;
}

void Agent::update() {
  torch::stack(logProbs).sum().backward();
  logProbs.clear();
}

float Agent::peek(const torch::Tensor &x) {
  return policy(x).max().item<float>(); // BUG: missing-no-grad
}
