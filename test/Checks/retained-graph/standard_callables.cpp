#include <torch/torch.h>

#include <numeric>

static torch::Tensor step() {
  static torch::nn::Linear net(8, 1);
  auto loss = net(torch::rand({8})).sum();
  loss.backward();
  return loss;
}

struct Meter {
  void add(double weight, torch::Tensor loss) { sum += weight * loss; }
  torch::Tensor sum = torch::zeros({});
};

void bound(int steps) {
  Meter leaks, sound;
  auto add = std::bind(&Meter::add, &leaks, 0.5, std::placeholders::_1);
  auto addSecond = std::bind(&Meter::add, std::ref(sound), 0.5, std::placeholders::_2);
  for (int i = 0; i < steps; ++i) {
    add(step()); // BUG: retained-graph
    addSecond(step(), step().detach());
  }
}

float accumulated(const std::vector<int> &batches) {
  const auto sum = [](torch::Tensor total, int) { return total + step(); };
  const auto cut = [](torch::Tensor total, int) { return total + step().detach(); };
  const auto leaks = std::accumulate(batches.begin(), batches.end(), torch::zeros({}), sum); // BUG: retained-graph
  return (leaks + std::accumulate(batches.begin(), batches.end(), torch::zeros({}), cut)).item<float>();
}

void generated(int steps) {
  std::vector<torch::Tensor> losses;
  std::generate_n(std::back_inserter(losses), steps, step); // BUG: retained-graph
}

// Together these are all of the parent.
std::vector<torch::Tensor> allRows() {
  const auto table = torch::rand({64, 100000});
  std::vector<torch::Tensor> rows;
  int next = 0;
  std::generate_n(std::back_inserter(rows), 64, [&] { return table[next++]; });
  return rows;
}

void clearedThroughBind() {
  torch::nn::Linear net(4, 2);
  torch::optim::Adam optimizer(net->parameters());
  const auto clear = std::bind(&torch::optim::Optimizer::zero_grad, &optimizer, true);
  for (int i = 0; i < 9; ++i) {
    clear();
    net(torch::rand({8, 4})).sum().backward();
    optimizer.step();
  }
}

static torch::Tensor wrap(std::vector<float> &buffer) { return torch::from_blob(buffer.data(), {4}); }

torch::Tensor ownedByBind() {
  auto make = std::bind(wrap, std::vector<float>(4));
  const auto blob = make();
  return blob + 1;
}
