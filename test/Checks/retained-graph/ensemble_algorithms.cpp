// Standard algorithms gather the losses of an ensemble.
#include <torch/torch.h>
#include <algorithm>
#include <iterator>
#include <numeric>
#include <vector>

using Ensemble = std::vector<torch::nn::Linear>;

void joint_update(Ensemble& members, const torch::Tensor& x, torch::optim::Optimizer& opt) {
  std::vector<torch::Tensor> losses;
  std::transform(members.begin(), members.end(), std::back_inserter(losses),
                 [&](torch::nn::Linear& m) { return m(x).square().mean(); });
  opt.zero_grad();
  std::accumulate(losses.begin(), losses.end(), torch::zeros({})).backward();
  opt.step();
}

float separate_updates(Ensemble& members, const torch::Tensor& x, torch::optim::Optimizer& opt) {
  std::vector<torch::Tensor> seen, seen_cut;
  for (int round = 0; round < 200; ++round) {
    std::for_each(members.begin(), members.end(), [&](torch::nn::Linear& m) {
      opt.zero_grad();
      auto loss = m(x).square().mean();
      loss.backward();
      opt.step();
      seen.push_back(loss); // BUG: retained-graph
      seen_cut.push_back(loss.data());
    });
  }
  return (torch::stack(seen).min() + torch::stack(seen_cut).max()).item<float>();
}
