// A container need not be registered if its layers are.
#include <torch/torch.h>
namespace nn = torch::nn;

struct Net : nn::Module {
  Net() {
    first = register_module("first", nn::Linear(2, 2));
    chain = nn::Sequential(first, nn::ReLU());
    any = nn::AnyModule(nn::Linear(2, 2));
    register_module("any", any.ptr());
    longer = nn::Sequential(first, nn::Linear(2, 2)); // BUG: unregistered-module
  }
  nn::Linear first{nullptr};
  nn::Sequential chain{nullptr}, longer{nullptr};
  nn::AnyModule any;
};
