#include <torch/torch.h>
using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Reverse : torch::autograd::Function<Reverse> {
  static Tensor forward(AutogradContext *, Tensor x, double strength) { return x * strength; }
  static variable_list backward(AutogradContext *, variable_list g) {
    return {-g[0]}; // BUG: gradient-count
  }
};

struct Padded : torch::autograd::Function<Padded> {
  static Tensor forward(AutogradContext *, Tensor x, double strength, bool verbose = false) { return x * strength; }
  static variable_list backward(AutogradContext *, variable_list g) { return {-g[0], Tensor()}; }
};

struct Appended : torch::autograd::Function<Appended> {
  static Tensor forward(AutogradContext *, Tensor a, Tensor b, Tensor c, Tensor d, Tensor e) { return a + b + c + d + e; }
  static variable_list backward(AutogradContext *, variable_list g) {
    variable_list all;
    for (int i = 0; i < 5; ++i)
      all.push_back(g[0]);
    return all;
  }
};

struct Resized : torch::autograd::Function<Resized> {
  static Tensor forward(AutogradContext *, Tensor x, int a, int b) { return x * a * b; }
  static variable_list backward(AutogradContext *, variable_list g) {
    variable_list all{g[0]};
    all.resize(3);
    return all;
  }
};
