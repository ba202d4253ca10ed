#include <torch/torch.h>

std::vector<torch::Tensor> predict(torch::nn::Linear &net, int count) {
  torch::NoGradGuard Off;
  std::vector<torch::Tensor> outputs;
  for (int i = 0; i < count; ++i)
    outputs.push_back(net(torch::randn({8, 4})));
  return outputs;
}

int main() {
  torch::nn::Linear net(4, 1);
  return predict(net, 100).empty();
}
