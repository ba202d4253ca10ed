// A random search archives the winner of each large generation.
#include <torch/torch.h>
#include <iostream>
#include <vector>

static torch::Tensor fitness(const torch::Tensor& genes) { return -genes.square().sum(1); }

int main() {
  const int64_t population = 20000;
  const int64_t genes = 128;
  std::vector<torch::Tensor> by_number, by_list, scores;

  for (int generation = 0; generation < 100; ++generation) {
    auto pool = torch::randn({population, genes});
    auto winner = fitness(pool).argmax().item<int64_t>();
    by_number.emplace_back(pool[winner]); // BUG: retained-view
  }

  for (int generation = 0; generation < 100; ++generation) {
    auto pool = torch::randn({population, genes});
    auto [top, where] = fitness(pool).topk(3);
    by_list.push_back(pool.index_select(0, where));
    scores.push_back(top);
  }

  std::cout << torch::stack(by_number).mean() << torch::cat(by_list).mean() << torch::cat(scores).max();
}
