// An L-BFGS closure records every evaluation it is asked for.
#include <torch/torch.h>
#include <iostream>
#include <vector>

static torch::Tensor gram(const torch::Tensor& f) { return f.mm(f.t()) / f.size(1); }

int main() {
  auto canvas = torch::randn({64, 4096}).requires_grad_();
  auto style = gram(torch::randn({64, 4096}));
  torch::optim::LBFGS solver({canvas}, torch::optim::LBFGSOptions(1.0));

  std::vector<torch::Tensor> evaluations;
  std::vector<torch::Tensor> frames;
  torch::Tensor most_recent;

  auto closure = [&]() -> torch::Tensor {
    solver.zero_grad();
    auto loss = (gram(canvas) - style).square().sum();
    loss.backward();
    evaluations.push_back(loss); // BUG: retained-graph
    most_recent = loss;
    return loss;
  };

  for (int outer = 0; outer < 50; ++outer) {
    solver.step(closure);
    frames.push_back(canvas.detach().clone());
  }
  std::cout << evaluations.size() << ' ' << frames.size() << ' ' << most_recent.item<float>() << '\n';
}
