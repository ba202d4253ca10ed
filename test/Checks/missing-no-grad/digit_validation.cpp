// Validation, pseudo-labelling and timing around a digit classifier.
#include <torch/torch.h>
#include <iostream>
#include <string>
#include <thread>

static torch::nn::Sequential make_net() {
  return torch::nn::Sequential(torch::nn::Flatten(), torch::nn::Linear(784, 64), torch::nn::ReLU(),
                               torch::nn::Linear(64, 10));
}

template <typename Loader>
double accuracy(torch::nn::Sequential& net, Loader& loader) {
  int64_t right = 0, seen = 0;
  for (auto& batch : loader) {
    torch::Tensor logits = net->forward(batch.data); // BUG: missing-no-grad
    right += logits.argmax(1).eq(batch.target).sum().template item<int64_t>();
    seen += batch.data.size(0);
  }
  return static_cast<double>(right) / seen;
}

static double peek(torch::nn::Sequential& net, const torch::Tensor& x) {
  return net->forward(x).mean().item<double>();
}

void self_train(torch::nn::Sequential& net, torch::optim::SGD& opt, const torch::Tensor& x) {
  auto labels = net->forward(x).argmax(1); // BUG: missing-no-grad
  auto logits = net->forward(x + 0.1 * torch::randn_like(x));
  std::cout << logits.max().item<float>() << '\n';
  opt.zero_grad();
  torch::cross_entropy_loss(logits, labels).backward();
  opt.step();
}

void warm_up_in_background(const torch::Tensor& x) {
  auto net = make_net();
  torch::NoGradGuard no_grad;
  std::thread worker([&] {
    std::cout << net->forward(x).sum().item<float>() << '\n'; // MISSED: missing-no-grad
  });
  worker.join();
  std::cout << net->forward(x).sum().item<float>() << '\n';
}

float frozen_baseline() {
  auto net = make_net();
  for (auto& p : net->parameters()) p.set_requires_grad(false);
  return net->forward(torch::zeros({1, 784})).max().item<float>();
}

void evaluate(const std::string& root) {
  auto net = make_net();
  auto data = torch::data::datasets::MNIST(root).map(torch::data::transforms::Stack<>());
  auto loader = torch::data::make_data_loader(std::move(data), 256);
  net->eval();
  std::cout << accuracy(net, *loader) << '\n';
  c10::InferenceMode inference;
  std::cout << peek(net, torch::rand({1, 784})) << '\n';
}
