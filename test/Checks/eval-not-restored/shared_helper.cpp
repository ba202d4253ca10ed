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

void restoredByApply(const torch::Tensor &x) {
  nn::Sequential net(nn::Linear(4, 4), nn::Dropout(0.5));
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  for (int epoch = 0; epoch < 5; ++epoch) {
    optimizer.zero_grad();
    lossOf(net, x).backward();
    optimizer.step();
    torch::NoGradGuard guard;
    net->eval();
    std::cout << lossOf(net, x).item<double>();
    net->apply([](nn::Module &each) { each.train(); });
  }
}

void generatorStepsSecond() {
  nn::Sequential generator(nn::Linear(4, 4), nn::BatchNorm1d(4)), critic(nn::Linear(4, 1));
  torch::optim::Adam ofGenerator(generator->parameters()), ofCritic(critic->parameters());
  for (int epoch = 0; epoch < 9; ++epoch) {
    auto fake = generator->forward(torch::randn({8, 4}));
    critic->zero_grad();
    critic->forward(fake.detach()).mean().backward();
    ofCritic.step();
    generator->zero_grad();
    (-critic->forward(fake)).mean().backward();
    ofGenerator.step();
    torch::NoGradGuard guard;
    generator->eval(); // BUG: eval-not-restored
    torch::save(generator->forward(torch::randn({8, 4})), "samples.pt");
  }
}
