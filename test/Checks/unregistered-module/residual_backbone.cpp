// Residual blocks and heads of an image backbone.
#include <torch/torch.h>
#include <memory>

namespace nn = torch::nn;

static nn::Conv2d conv3(int64_t in, int64_t out) { return nn::Conv2d(nn::Conv2dOptions(in, out, 3).padding(1)); }

struct BlockImpl : nn::Module {
  BlockImpl(int64_t in, int64_t out);
  torch::Tensor forward(const torch::Tensor& x) { return norm(conv(x)) + (shortcut ? shortcut(x) : x); }
  nn::Conv2d conv, shortcut{nullptr};
  nn::BatchNorm2d norm;
};
TORCH_MODULE(Block);

BlockImpl::BlockImpl(int64_t in, int64_t out) : conv(register_module("conv", conv3(in, out))), norm(out) {
  this->register_module("norm", norm);
  if (in != out) {
    shortcut = nn::Conv2d(in, out, 1); // BUG: unregistered-module
  }
}

struct Gate : nn::Module {
  Gate() {
    gain = register_parameter("gain", torch::ones({1}));
    gain = torch::full({1}, 0.1, torch::requires_grad()); // BUG: unregistered-module
    shift = register_parameter("shift", torch::empty({1}));
    shift = nn::init::zeros_(shift);
  }
  torch::Tensor forward(const torch::Tensor& x) { return gain * x + shift; }
  torch::Tensor gain, shift;
};

struct BackboneImpl : nn::Module {
  BackboneImpl() {
    gate = std::make_shared<Gate>(); // BUG: unregistered-module
    auto first = Block(3, 32);
    register_module("stem", first);
    stem = first;
    register_module("top", top);
  }
  torch::Tensor forward(const torch::Tensor& x) { return top(pool(gate->forward(stem(x)))) + side(pool(x)); }

  std::shared_ptr<Gate> gate;
  Block stem{nullptr};
  nn::MaxPool2d pool{2};
  nn::Conv2d top{32, 64, 1};
  nn::Conv2d side{3, 64, 1}; // BUG: unregistered-module
};
TORCH_MODULE(Backbone);

struct HeadImpl : nn::Cloneable<HeadImpl> {
  HeadImpl() { reset(); }
  void reset() override {
    fc = nn::Linear(64, 10);
    register_module("fc", fc);
  }
  torch::Tensor forward(const torch::Tensor& x) { return fc(x.mean({2, 3})); }
  nn::Linear fc{nullptr};
};
TORCH_MODULE(Head);
