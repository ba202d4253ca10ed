#include "trainer.h"

void Trainer::step(const torch::Tensor &x) {
  auto loss = net(x).sum();
  loss.backward();
  sum += loss; // BUG: retained-graph
}

// Its caller detaches the state.
void Recurrence::step(const torch::Tensor &x) {
  state = cell(state + x);
  state.sum().backward();
}

float epoch(torch::nn::Linear net, const torch::Tensor &x, int steps) {
  auto total = torch::zeros({});
  for (int i = 0; i < steps; ++i) {
    auto loss = net(x).sum();
    loss.backward();
    total += loss; // BUG: retained-graph
  }
  return total.item<float>();
}

// The program's own arguments and guard make these right.
torch::Tensor row(int64_t rows) { return torch::rand({rows, 1024})[rows - 1]; }
int predict(torch::nn::Linear net, const torch::Tensor &x) { return net(x).argmax().item<int>(); }
