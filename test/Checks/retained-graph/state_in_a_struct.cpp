#include <torch/torch.h>

struct State {
  torch::Tensor hidden, cell;
};

static State advance(torch::nn::Linear &net, const State &state) {
  return {net(state.hidden).tanh(), net(state.cell).tanh()};
}

void half_detached(torch::nn::Linear &net, int steps) {
  State state{torch::zeros({1, 4}), torch::zeros({1, 4})};
  for (int i = 0; i < steps; ++i) {
    state = advance(net, state); // BUG: retained-graph
    (state.hidden + state.cell).sum().backward({}, true);
    state.hidden = state.hidden.detach();
  }
}

void wholly_detached(torch::nn::Linear &net, int steps) {
  State state{torch::zeros({1, 4}), torch::zeros({1, 4})};
  for (int i = 0; i < steps; ++i) {
    state = advance(net, state);
    (state.hidden + state.cell).sum().backward();
    state.hidden = state.hidden.detach();
    state.cell = state.cell.detach();
  }
}

void detached_by_an_algorithm(torch::nn::Linear &net, const std::vector<torch::Tensor> &batches) {
  std::vector<torch::Tensor> log;
  for (const auto &x : batches) {
    std::vector<torch::Tensor> losses{net(x).sum()};
    losses[0].backward();
    std::transform(losses.begin(), losses.end(), losses.begin(), std::mem_fn(&torch::Tensor::detach));
    log.insert(log.end(), losses.begin(), losses.end());
  }
}
