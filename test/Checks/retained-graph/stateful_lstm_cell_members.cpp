// Online forecasters keep their cell state in members between updates.
#include <torch/torch.h>
#include <tuple>

class Forecaster {
 public:
  void learn(const torch::Tensor& x, const torch::Tensor& next) {
    state_ = cell_->forward(x, state_); // BUG: retained-graph
    optimizer_.zero_grad();
    torch::l1_loss(std::get<0>(state_), next).backward();
    optimizer_.step();
  }

 private:
  torch::nn::LSTMCell cell_{4, 4};
  torch::optim::Adam optimizer_{cell_->parameters()};
  std::tuple<torch::Tensor, torch::Tensor> state_{torch::zeros({1, 4}), torch::zeros({1, 4})};
};

class CutForecaster {
 public:
  void learn(const torch::Tensor& x, const torch::Tensor& next) {
    std::tie(h_, c_) = cell_->forward(x, std::make_tuple(h_, c_));
    optimizer_.zero_grad();
    torch::l1_loss(h_, next).backward();
    optimizer_.step();
    cut();
  }

 private:
  void cut() {
    h_ = h_.detach();
    c_.detach_();
  }
  torch::nn::LSTMCell cell_{4, 4};
  torch::optim::Adam optimizer_{cell_->parameters()};
  torch::Tensor h_ = torch::zeros({1, 4}), c_ = torch::zeros({1, 4});
};

void stream(Forecaster& a, CutForecaster& b) {
  for (int t = 0; t < 100000; ++t) {
    auto x = torch::randn({1, 4}), next = torch::randn({1, 4});
    a.learn(x, next);
    b.learn(x, next);
  }
}
