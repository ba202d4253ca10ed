#include <torch/torch.h>

struct Average {
  explicit Average(torch::nn::Linear &net) {
    for (const auto &weight : net->parameters())
      shadow.push_back(weight.detach().clone());
  }
  std::vector<torch::Tensor> shadow;
};

void unguarded(torch::nn::Linear &net, torch::optim::SGD &optimizer, const torch::Tensor &x) {
  Average average(net);
  for (int step = 0; step < 1000; ++step) {
    optimizer.zero_grad();
    net(x).sum().backward();
    optimizer.step();
    const auto weights = net->parameters();
    for (size_t i = 0; i < weights.size(); ++i)
      average.shadow[i] = 0.99 * average.shadow[i] + 0.01 * weights[i]; // BUG: retained-graph
  }
  torch::save(average.shadow, "average.pt");
}

void replaced_each_step(torch::nn::Linear &net, torch::optim::SGD &optimizer, const torch::Tensor &x) {
  Average average(net);
  for (int step = 0; step < 1000; ++step) {
    optimizer.zero_grad();
    net(x).sum().backward();
    optimizer.step();
    const auto weights = net->parameters();
    for (size_t i = 0; i < weights.size(); ++i)
      average.shadow[i] = 0.99 * average.shadow[i].detach() + 0.01 * weights[i];
  }
  torch::save(average.shadow, "average.pt");
}
