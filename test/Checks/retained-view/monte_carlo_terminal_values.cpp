// Only the final prices of simulated paths are needed.
#include <torch/torch.h>
#include <tuple>

struct Quote {
  torch::Tensor terminal;
  double mean;
};

template <int64_t Paths, int64_t Steps>
torch::Tensor simulate() {
  return (0.01 * torch::randn({Steps, Paths})).cumsum(0).exp();
}

Quote quote() {
  torch::Tensor paths = simulate<10000, 365>();
  torch::Tensor last = paths[364].contiguous();
  return Quote{last, last.mean().item<double>()}; // BUG: retained-view
}

Quote quote_payoff(double strike) {
  torch::Tensor paths = simulate<10000, 365>();
  torch::Tensor last = (paths[364] - strike).clamp_min(0);
  return Quote{last, last.mean().item<double>()};
}

Quote quote_payoff_in_place(double strike) {
  torch::Tensor paths = simulate<10000, 365>();
  torch::Tensor last = paths[364].sub_(strike).clamp_min_(0);
  return Quote{last, 0.0}; // BUG: retained-view
}

std::tuple<torch::Tensor, torch::Tensor> paths_and_terminal() {
  torch::Tensor paths = simulate<10000, 365>();
  return {paths, paths[364]};
}
