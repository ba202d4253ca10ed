#include <torch/torch.h>

static void epoch(torch::nn::Linear &net, bool train, std::vector<torch::Tensor> *outputs) {
  const torch::AutoGradMode mode(train);
  for (int i = 0; i < 100; ++i) {
    const auto y = net(torch::rand({4, 8}));
    if (train)
      y.sum().backward();
    if (outputs)
      outputs->push_back(y);
  }
}

void kept_when_evaluating(torch::nn::Linear &net) {
  std::vector<torch::Tensor> outputs;
  for (const bool train : {true, false})
    epoch(net, train, train ? nullptr : &outputs);
}

void kept_in_both(torch::nn::Linear &net, const std::vector<torch::Tensor> &batches) {
  std::vector<torch::Tensor> losses;
  for (const bool train : {true, false}) {
    const torch::AutoGradMode mode(train);
    for (const auto &x : batches) {
      const auto loss = net(x).sum();
      if (train)
        loss.backward();
      losses.push_back(loss); // BUG: retained-graph
    }
  }
}
