#include <torch/torch.h>

// The head's only parameter is the embedding's.
struct Tied : torch::nn::Module {
  Tied() {
    register_module("embed", embed);
    head->weight = embed->weight;
  }
  torch::Tensor forward(const torch::Tensor &ids) { return head(embed(ids)); }

  torch::nn::Embedding embed{100, 8};
  torch::nn::Linear head{torch::nn::LinearOptions(8, 100).bias(false)};
};
