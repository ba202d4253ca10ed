// No fix takes a graph from code that needs it.
#include <torch/torch.h>
using torch::Tensor;
namespace nn = torch::nn;

struct Log {
  std::vector<Tensor> values;
  void add(Tensor value) { values.push_back(value); }
};

static void record(Log& log, nn::Linear net, Tensor x) {
  log.add(net(x).sum()); // BUG: retained-graph
}

void train(nn::Linear net, Tensor x) {
  Log log;
  for (int i = 0; i < 99; ++i)
    record(log, net, x);
  torch::stack(log.values).sum().backward();
}

void monitor(nn::Linear net, Tensor x) {
  Log log;
  for (int i = 0; i < 99; ++i)
    record(log, net, x);
}

static void watch(std::vector<Tensor>& seen, Tensor output) {
  output.register_hook([](Tensor gradient) { return gradient.clamp(-1, 1); });
  seen.push_back(output); // BUG: retained-graph
}

void hooked(nn::Linear net, Tensor x) {
  std::vector<Tensor> seen;
  for (int i = 0; i < 99; ++i) {
    auto y = net(x);
    watch(seen, y);
    y.sum().backward();
  }
}
