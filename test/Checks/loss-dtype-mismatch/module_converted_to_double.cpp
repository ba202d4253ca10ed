// The network is converted to double and one set of targets is not.
#include <torch/torch.h>

struct PotentialImpl : torch::nn::Module {
  PotentialImpl()
      : in(register_module("in", torch::nn::Linear(3, 64))),
        out(register_module("out", torch::nn::Linear(64, 1))) {}
  torch::Tensor forward(const torch::Tensor& r) { return out(torch::tanh(in(r))); }
  torch::nn::Linear in, out;
};
TORCH_MODULE(Potential);

void fit_potential(int64_t points) {
  Potential net;
  net->to(torch::kDouble);
  torch::optim::Adam opt(net->parameters(), 1e-3);
  torch::nn::SmoothL1Loss criterion;

  auto r = torch::rand({points, 3}, torch::kDouble);
  for (int i = 0; i < 100; ++i) {
    auto energy = net(r);
    auto loss = criterion(energy, torch::zeros({points, 1})); // BUG: loss-dtype-mismatch
    loss = loss + criterion(energy, torch::zeros_like(energy));
    loss = loss + criterion(energy, torch::zeros({points, 1}, r.options()));
    loss = loss + criterion(energy, r.new_ones({points, 1}));
    opt.zero_grad();
    loss.backward();
    opt.step();
  }
}
