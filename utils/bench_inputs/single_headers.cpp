#include <torch/nn/modules/linear.h>
#include <torch/optim/sgd.h>

#include <vector>

struct Regressor : torch::nn::Module {
  Regressor() {
    register_module("hidden", hidden);
    register_module("output", output);
  }
  torch::Tensor forward(const torch::Tensor &x) {
    return output(torch::tanh(hidden(x)));
  }
  torch::nn::Linear hidden{8, 32}, output{32, 1};
};

std::vector<double> fit(Regressor &model, const torch::Tensor &x,
                        const torch::Tensor &y) {
  torch::optim::SGD optimizer(model.parameters(),
                              torch::optim::SGDOptions(0.01).momentum(0.9));
  std::vector<double> losses;
  for (int64_t at = 0; at + 32 <= x.size(0); at += 32) {
    auto loss =
        torch::mse_loss(model.forward(x.narrow(0, at, 32)), y.narrow(0, at, 32));
    optimizer.zero_grad();
    loss.backward();
    optimizer.step();
    losses.push_back(loss.item<double>());
  }
  return losses;
}
