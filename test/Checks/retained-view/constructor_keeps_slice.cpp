// Constructors cut what they need from a bank of filters.
#include <torch/torch.h>
#include <utility>

static torch::Tensor design_bank(int64_t filters, int64_t taps) {
  return torch::randn({filters, taps}) * torch::hann_window(taps);
}

class LowPass {
 public:
  LowPass() : taps_(design_bank(1024, 2048)[0]) {} // BUG: retained-view
  torch::Tensor operator()(const torch::Tensor& x) const { return x.dot(taps_); }

 private:
  torch::Tensor taps_;
};

class OwnedLowPass {
 public:
  OwnedLowPass() : taps_(design_bank(1024, 2048)[0].clone()) {}

 private:
  torch::Tensor taps_;
};

class Switchable {
 public:
  Switchable() : bank_(design_bank(1024, 2048)), taps_(bank_[0]) {}
  void choose(int64_t i) { taps_ = bank_[i]; }

 private:
  torch::Tensor bank_, taps_;
};

class Single {
 public:
  Single() : taps_(design_bank(1, 2048)[0]) {}

 private:
  torch::Tensor taps_;
};
