#include <c10/util/ScopeExit.h>
#include <torch/torch.h>

void stepsAtTheEndOfTheScope(const torch::Tensor &x) {
  torch::nn::Linear net(4, 4);
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  for (int i = 0; i < 9; ++i) {
    optimizer.zero_grad();
    auto step = c10::make_scope_exit([&] { optimizer.step(); });
    net(x).sum().backward();
  }
}

void neverClears(const torch::Tensor &x) {
  torch::nn::Linear net(4, 4);
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  for (int i = 0; i < 9; ++i) {
    auto step = c10::make_scope_exit([&] { optimizer.step(); });
    net(x).sum().backward(); // BUG: missing-zero-grad
  }
}

struct Trainer {
  torch::nn::Linear net{4, 4};
  torch::optim::SGD optimizer{net->parameters(), 0.1};
  virtual ~Trainer() = default;
  virtual void prepare() {}
  void fit(const torch::Tensor &x) {
    const auto hook = &Trainer::prepare;
    for (int i = 0; i < 9; ++i) {
      (this->*hook)();
      net(x).sum().backward();
      optimizer.step();
    }
  }
};

struct Clearing : Trainer {
  void prepare() override { optimizer.zero_grad(); }
};

void overriderClears() {
  Clearing trainer;
  trainer.fit(torch::rand({2, 4}));
}
