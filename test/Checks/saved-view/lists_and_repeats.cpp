#include <torch/torch.h>
using torch::Tensor;

void validationSet() {
  auto x = torch::rand({50000, 100}), y = torch::rand({50000, 10});
  torch::save(std::vector<Tensor>{x.slice(0, 49000), y.slice(0, 49000)}, "held-out.pt"); // BUG: saved-view
}

// The storage is written once, and all of it is wanted.
void bothParts() {
  auto x = torch::rand({50000, 100});
  torch::save(std::vector<Tensor>{x.slice(0, 49000), x.slice(0, 0, 49000)}, "split.pt");
}

// The storage is one row.
void repeatedRow() { torch::save(torch::rand({1, 512}).expand({6400, 512})[0], "row.pt"); }
