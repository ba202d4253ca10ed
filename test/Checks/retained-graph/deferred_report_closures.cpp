// Reports are queued as closures and printed when training ends.
#include <torch/torch.h>
#include <functional>
#include <iostream>
#include <vector>

int main() {
  auto weights = torch::randn({200, 1}, torch::requires_grad());
  const auto features = torch::randn({5000, 200});
  const auto labels = torch::randn({5000, 1});
  torch::optim::Adagrad opt({weights}, 0.1);
  std::vector<std::function<void()>> reports;

  auto objective = [&] { return (features.mm(weights) - labels).pow(2).mean(); };

  for (int it = 0; it != 2000; ++it) {
    opt.zero_grad();
    torch::Tensor cost = objective();
    cost.backward();
    opt.step();

    reports.push_back([it, cost] { std::cout << it << ' ' << cost.item<float>() << '\n'; }); // BUG: retained-graph
    reports.push_back([value = cost.item<float>()] { std::cout << value << '\n'; });
    reports.push_back([cut = cost.detach()] { std::cout << cut << '\n'; });

    auto print_now = [cost] { std::cout << cost.item<float>() << '\n'; };
    if (it % 100 == 0) print_now();
  }
  for (auto& report : reports) report();
  return 0;
}
