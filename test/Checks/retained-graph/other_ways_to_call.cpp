#include <torch/torch.h>

namespace nn = torch::nn;

static torch::Tensor trainOnce() {
  static nn::Linear net(8, 1);
  auto loss = net(torch::rand({8})).sum();
  loss.backward();
  return loss;
}

struct Meter {
  torch::Tensor total = torch::zeros({});
  std::vector<torch::Tensor> values;
  void add(torch::Tensor value) { total += value; }
  void record(torch::Tensor value) {
    auto job = [this, value] { values.push_back(value); };
    job();
  }
};

void throughMemberPointer(int steps) {
  Meter meter;
  auto add = &Meter::add;
  for (int i = 0; i < steps; ++i)
    (meter.*add)(trainOnce()); // BUG: retained-graph
}

void throughCaptures(int steps) {
  Meter first, second;
  for (int i = 0; i < steps; ++i)
    first.record(trainOnce()); // BUG: retained-graph
  for (int i = 0; i < steps; ++i)
    second.record(trainOnce()); // BUG: retained-graph
}

void transformed(const std::vector<int> &steps) {
  std::vector<torch::Tensor> losses, numbers;
  std::transform(steps.begin(), steps.end(), std::back_inserter(losses), // BUG: retained-graph
                 [](int) { return trainOnce(); });
  std::transform(steps.begin(), steps.end(), std::back_inserter(numbers), [](int) { return trainOnce().detach(); });
}

torch::Tensor headsOfOnePass(const std::vector<torch::Tensor> &levels) {
  nn::Linear head(4, 2);
  std::vector<torch::Tensor> outputs;
  std::for_each(levels.begin(), levels.end(), [&](const torch::Tensor &level) { outputs.push_back(head(level)); });
  return torch::cat(outputs);
}

void submit(std::function<void()> job);

// Whatever guard `submit` holds, the backward pass shows that graphs are recorded.
void borrowedByAJob(int steps) {
  submit([&] {
    nn::Linear net(8, 1);
    auto total = torch::zeros({});
    for (int i = 0; i < steps; ++i) {
      auto loss = net(torch::rand({8})).sum();
      loss.backward();
      total += loss; // BUG: retained-graph
    }
  });
}

void detachedIfItHasANode(int steps) {
  std::vector<torch::Tensor> losses;
  for (int i = 0; i < steps; ++i) {
    auto first = trainOnce(), second = trainOnce();
    if (first.grad_fn().get())
      first = first.detach();
    if (second.grad_fn() != nullptr)
      second = second.detach();
    losses.push_back(first);
    losses.push_back(second);
  }
}
