// Unrolled loops keep their graphs on purpose; a plain simulation has none; one log keeps them by mistake.
#include <torch/torch.h>
#include <iostream>
#include <vector>

static std::vector<torch::Tensor> simulate(int steps) {
  std::vector<torch::Tensor> path;
  auto position = torch::zeros({32, 5});
  for (int t = 0; t < steps; ++t) {
    position = position + 0.1 * torch::randn({32, 5});
    path.push_back(position);
  }
  return path;
}

static torch::Tensor adapt(torch::Tensor w, const std::vector<torch::Tensor>& support) {
  for (const auto& x : support) {
    auto inner = x.mv(w).square().mean();
    w = w - 0.1 * torch::autograd::grad({inner}, {w}, {}, true, true)[0];
  }
  return w;
}

int main() {
  auto initial = torch::randn({5}, torch::requires_grad());
  torch::optim::Adam outer({initial}, 1e-2);
  std::vector<std::vector<torch::Tensor>> by_task(4);
  for (int iteration = 0; iteration < 500; ++iteration) {
    torch::Tensor meta;
    for (int task = 0; task < 4; ++task) {
      auto query = torch::randn({32, 5}).mv(adapt(initial, simulate(3))).square().mean();
      meta = meta.defined() ? meta + query : query;
      by_task[task].push_back(query); // BUG: retained-graph
    }
    outer.zero_grad();
    torch::autograd::backward({meta});
    outer.step();
  }
  std::cout << by_task[0].back().item<float>() << '\n';
}
