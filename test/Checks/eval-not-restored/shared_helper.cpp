#include <torch/torch.h>

namespace nn = torch::nn;

static torch::Tensor lossOf(nn::Sequential &net, const torch::Tensor &x) { return torch::mse_loss(net->forward(x), x); }

void fit(const torch::Tensor &x) {
  nn::Sequential net(nn::Linear(4, 4), nn::Dropout(0.5));
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  for (int epoch = 0; epoch < 5; ++epoch) {
    for (int i = 0; i < 100; ++i) {
      optimizer.zero_grad();
      lossOf(net, x).backward();
      optimizer.step();
    }
    torch::NoGradGuard guard;
    net->eval(); // BUG: eval-not-restored
    std::cout << lossOf(net, x).item<double>();
  }
}
