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
