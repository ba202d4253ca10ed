// A model that an optimizer trains records a graph, whichever of its parts are frozen.
#include <torch/torch.h>
#include <vector>

struct NetImpl : torch::nn::Module {
  torch::nn::Linear trunk = register_module("trunk", torch::nn::Linear(8, 8));
  torch::nn::Linear head = register_module("head", torch::nn::Linear(8, 1));
  torch::Tensor forward(torch::Tensor x) { return head(trunk(x)); }
};
TORCH_MODULE(Net);

void show(const torch::Tensor& picture);

static void train(Net& net, torch::optim::Optimizer& optimizer) {
  for (int step = 0; step < 100; ++step) {
    optimizer.zero_grad();
    net(torch::randn({4, 8})).square().mean().backward();
    optimizer.step();
  }
}

float fine_tune() {
  Net net;
  for (auto& item : net->named_parameters())
    item.value().set_requires_grad(item.key().rfind("head", 0) == 0);
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  train(net, optimizer);

  auto error = torch::zeros({});
  for (int batch = 0; batch < 100; ++batch)
    error += net(torch::randn({4, 8})).abs().mean(); // BUG: retained-graph missing-no-grad

  for (auto& parameter : net->parameters())
    parameter.set_requires_grad(false);
  auto frozen_error = torch::zeros({});
  for (int batch = 0; batch < 100; ++batch)
    frozen_error += net(torch::randn({4, 8})).abs().mean();
  return error.item<float>() + frozen_error.item<float>();
}

static void initialise(torch::nn::Module& module) {
  if (auto* linear = module.as<torch::nn::Linear>())
    torch::nn::init::xavier_uniform_(linear->weight);
}

static void freeze(torch::nn::Module& module) {
  for (auto& parameter : module.parameters())
    parameter.set_requires_grad(false);
}

float applied() {
  Net live, frozen;
  live->apply(initialise);
  frozen->apply(freeze);
  auto a = torch::zeros({}), b = torch::zeros({});
  for (int batch = 0; batch < 100; ++batch) {
    a += live(torch::randn({4, 8})).mean(); // BUG: retained-graph missing-no-grad
    b += frozen(torch::randn({4, 8})).mean();
  }
  return a.item<float>() + b.item<float>();
}

// Showing a frame does not take it out of the list.
void film() {
  Net net;
  std::vector<torch::Tensor> frames;
  for (int step = 0; step < 100; ++step) {
    auto frame = net(torch::randn({4, 8}));
    frame.sum().backward();
    frames.push_back(frame); // BUG: retained-graph
    show(frames.back());
  }
}
