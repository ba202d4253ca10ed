// A loop over rows keeps one of them, however the test for it is spelt.
#include <torch/torch.h>
#include <vector>

void constant_first(std::vector<torch::Tensor> &out) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row)
    if (0 == row)
      out.push_back(table[row]); // BUG: retained-view
}

void in_the_else(std::vector<torch::Tensor> &out, int wanted, double &rest) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row)
    if (row != wanted)
      rest += table[row].sum().item<double>();
    else
      out.push_back(table[row]); // BUG: retained-view
}

void all_but_one(std::vector<torch::Tensor> &out, int skipped) {
  auto table = torch::randn({512, 4096});
  for (int row = 0; row < 512; ++row)
    if (row != skipped)
      out.push_back(table[row]);
}

void best_so_far(int64_t population, int64_t genes) {
  torch::Tensor best;
  double record = 0;
  for (int generation = 0; generation < 100; ++generation) {
    auto pool = torch::randn({population, genes});
    auto scores = pool.sum(1);
    if (scores.max().item<double>() > record) {
      record = scores.max().item<double>();
      best = pool[scores.argmax().item<int64_t>()]; // BUG: retained-view
    }
  }
  std::cout << best;
}
