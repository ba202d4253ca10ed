// A table that is made again whenever the input moves does not depend on `to()`.
#include <torch/torch.h>

struct Rotary : torch::nn::Module {
  Rotary() { angles = register_buffer("angles", torch::arange(64.0)); }
  torch::Tensor forward(const torch::Tensor &x) {
    if (angles.size(0) < x.size(0) || angles.device() != x.device())
      angles = torch::arange(x.size(0), x.options());
    return x * angles;
  }
  torch::Tensor angles;
};

struct Paired : torch::nn::Module {
  Paired() {
    cosines = register_buffer("cosines", torch::ones({64}));
    sines = register_buffer("sines", torch::zeros({64}));
    seen = register_buffer("seen", torch::zeros({64}));
  }
  torch::Tensor forward(const torch::Tensor &x) {
    if (cosines.device() != x.device()) {
      cosines = torch::arange(64, x.options()).cos();
      sines = torch::arange(64, x.options()).sin();
    }
    seen = seen + x.detach().mean(0); // BUG: unregistered-module
    return x * cosines + sines;
  }
  torch::Tensor cosines, sines, seen;
};

struct Running : torch::nn::Module {
  Running() { mean = register_buffer("mean", torch::zeros({64})); }
  torch::Tensor forward(const torch::Tensor &x) {
    mean = mean * 0.9 + x.detach().mean(0) * 0.1; // BUG: unregistered-module
    return x - mean;
  }
  torch::Tensor mean;
};
