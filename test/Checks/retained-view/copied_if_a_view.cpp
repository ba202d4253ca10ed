// A cache that asks whether it is given a view, and a row of a small matrix.
#include <iostream>
#include <torch/torch.h>

struct Cache {
  std::vector<torch::Tensor> items;
  void by_size(const torch::Tensor &t) { items.push_back(t.storage().nbytes() > t.nbytes() ? t.clone() : t); }
  void by_flag(torch::Tensor t) {
    if (t.is_view())
      t = t.clone();
    items.push_back(t);
  }
  void logged(const torch::Tensor &t) {
    std::cout << t.storage().nbytes() << '\n';
    items.push_back(t); // BUG: retained-view
  }
};

void fill(Cache &cache) {
  for (int i = 0; i < 40; ++i) {
    cache.by_size(torch::rand({1024, 512})[0]);
    cache.by_flag(torch::rand({1024, 512})[0]);
    cache.logged(torch::rand({1024, 512})[0]);
  }
}

struct Camera {
  torch::Tensor centre;
  void place(float *pose, int side) {
    auto world_to_view = torch::from_blob(pose, {side, side}).clone();
    centre = world_to_view.inverse()[3].slice(0, 0, 3);
  }
};
