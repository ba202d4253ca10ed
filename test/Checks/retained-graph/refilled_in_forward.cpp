// A list that each forward pass fills anew holds one pass's graph.
#include <torch/torch.h>

struct Decoder : torch::nn::Module {
  torch::nn::Linear step = register_module("step", torch::nn::Linear(8, 8));
  std::vector<torch::Tensor> latest, all;

  torch::Tensor forward(torch::Tensor x, int length) {
    latest.clear();
    for (int i = 0; i < length; ++i) {
      auto weights = step(x).softmax(1);
      latest.push_back(weights);
      all.push_back(weights); // BUG: retained-graph
    }
    return step(x);
  }
};

int main() {
  Decoder decoder;
  for (int i = 0; i < 100; ++i)
    decoder.forward(torch::rand({4, 8}), 7).sum().backward();
}
