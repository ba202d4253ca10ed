#include <torch/torch.h>

namespace nn = torch::nn;

// Each member is moved through the container that has it.
struct Net : nn::Module {
  nn::Linear listed{4, 4}, inserted{4, 4};
  nn::Sequential shared{nn::Linear(4, 4)}, all;
  nn::ModuleList list;
  nn::ParameterList loose;
  torch::Tensor weight = torch::rand({4, 4}, torch::requires_grad());

  Net() {
    torch::OrderedDict<std::string, std::shared_ptr<nn::Module>> named;
    named.insert("listed", listed.ptr());
    register_module("dict", nn::ModuleDict(named));
    list->insert(0, inserted);
    all->extend(*shared);
    loose->append(weight);
    register_module("list", list);
    register_module("all", all);
    register_module("loose", loose);
  }
  torch::Tensor forward(torch::Tensor x) {
    return shared->forward(inserted(listed(x))).mm(weight);
  }
};

void train() {
  Net net;
  net.to(torch::kCUDA);
  net.forward(torch::rand({8, 4}, torch::kCUDA)).sum().backward();
}

void inputStaysBehind() {
  nn::Linear layer(4, 4);
  nn::ModuleList list;
  list->insert(0, layer);
  list->to(torch::kCUDA);
  layer(torch::rand({8, 4})).sum().backward(); // BUG: device-mismatch
}
