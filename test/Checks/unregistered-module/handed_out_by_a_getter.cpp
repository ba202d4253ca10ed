// A caller that gets the layers themselves can train, move and save them without their owner.
#include <torch/torch.h>

class Blueprint : public torch::nn::Module {
public:
  Blueprint() {
    layers = torch::nn::Sequential(torch::nn::Linear(8, 8), torch::nn::ReLU());
    spare = torch::nn::Linear(8, 2);
    head = torch::nn::Linear(8, 1); // BUG: unregistered-module
  }
  torch::nn::Sequential build() { return layers; }
  torch::nn::Linear &other() { return spare; }
  Blueprint &self() { return *this; }
  torch::Tensor score(const torch::Tensor &x) { return head(x); }

private:
  torch::nn::Sequential layers;
  torch::nn::Linear spare{nullptr}, head{nullptr};
};
