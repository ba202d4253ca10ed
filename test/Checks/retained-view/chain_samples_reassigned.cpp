// A sampler replaces its population each sweep and records one walker.
#include <torch/torch.h>
#include <iostream>
#include <vector>

struct Record {
  int sweep;
  torch::Tensor walker;
};

std::vector<Record> sample_replacing(int sweeps) {
  std::vector<Record> trace;
  auto population = torch::randn({50000, 40});
  for (int s = 0; s < sweeps; ++s) {
    trace.push_back(Record{s, population[0]}); // BUG: retained-view
    population = population + 0.1 * torch::randn_like(population);
  }
  return trace;
}

std::vector<Record> sample_copying(int sweeps) {
  std::vector<Record> trace;
  auto population = torch::randn({50000, 40});
  for (int s = 0; s < sweeps; ++s) {
    auto walker = population[0];
    walker = walker.clone();
    trace.push_back(Record{s, walker});
    population = population + 0.1 * torch::randn_like(population);
  }
  return trace;
}

void print_some() {
  auto population = torch::randn({50000, 40});
  std::vector<torch::Tensor> chosen;
  for (int i = 0; i < 4; ++i) chosen.push_back(population[i]);
  std::cout << torch::stack(chosen) - population.mean(0);
}
