#include <torch/torch.h>
namespace nn = torch::nn;
using torch::Tensor;

void descend(Tensor x) {
  auto w = torch::randn({4}, torch::requires_grad());
  (w * x).sum().backward();
  w -= 0.1 * w.grad(); // BUG: inplace-breaks-autograd
}

void descendGuarded(Tensor x) {
  auto w = torch::randn({4}, torch::requires_grad());
  (w * x).sum().backward();
  w.data().sub_(w.grad());
  w.grad().zero_();
  torch::NoGradGuard off;
  w -= 0.1 * w.grad();
}

struct Gate : nn::Module {
  nn::Linear fc = register_module("fc", nn::Linear(4, 4));
  Gate() {
    nn::init::xavier_uniform_(fc->weight);
    fc->bias.slice(0, 0, 2).fill_(1); // BUG: inplace-breaks-autograd
  }
};

// Its parameters may be frozen.
void follow(nn::Linear &target, Tensor values) {
  for (auto &p : target->parameters())
    p.copy_(values);
}

struct Residual : nn::Module {
  nn::Linear fc = register_module("fc", nn::Linear(4, 4));
  Tensor forward(Tensor x) {
    auto early = fc(x);
    early += x;
    auto late = torch::relu(early);
    late += x; // BUG: inplace-breaks-autograd
    return late;
  }
};

void recurrence() {
  auto gain = torch::ones({1}, torch::requires_grad());
  auto states = torch::ones({6, 1}), outputs = torch::zeros({6, 1});
  for (int i = 1; i < 6; ++i) {
    outputs[i] = gain * i;
    states[i] = states[i - 1] * gain; // BUG: inplace-breaks-autograd
  }
  (states + outputs).sum().backward();
}

void afterThePass(nn::Linear &net, Tensor x) {
  auto chance = net(x).sigmoid();
  chance.sum().backward();
  chance.mul_(100);
}

void stepsBetweenPasses() {
  nn::Linear actor(4, 4), critic(4, 1);
  torch::optim::Adam optimizer(critic->parameters());
  auto value = critic(actor(torch::rand({2, 4})));
  value.sum().backward({}, true);
  optimizer.step(); // BUG: inplace-breaks-autograd
  value.mean().backward();
}

static Tensor detect(nn::Linear &net, Tensor x) {
  c10::InferenceMode guard;
  auto boxes = net(x);
  return boxes.clamp_(0, 1);
}
Tensor scaled(nn::Linear &net, Tensor x) {
  auto boxes = detect(net, x), copy = boxes.clone();
  copy *= 640;
  boxes.select(1, 0) *= 640; // BUG: inplace-breaks-autograd
  return boxes + copy;
}
