#include <torch/torch.h>

struct Net : torch::nn::Module {
  torch::nn::Linear first{4, 4}, second{4, 4};
  Net() {
    add("first", &Net::first);
    add("second", &Net::second);
  }
  void add(const char *name, torch::nn::Linear Net::*layer) { register_module(name, this->*layer); }
  torch::Tensor forward(const torch::Tensor &x) { return second(first(x)); }
};

struct Paired : torch::nn::Module {
  std::tuple<torch::nn::Linear, torch::nn::Linear> layers{torch::nn::Linear(4, 4), torch::nn::Linear(4, 4)};
  Paired() {
    int count = 0;
    std::apply([&](auto &...each) { (register_module(std::to_string(count++), each), ...); }, layers);
  }
  torch::Tensor forward(const torch::Tensor &x) { return std::get<0>(layers)(x); }
};
