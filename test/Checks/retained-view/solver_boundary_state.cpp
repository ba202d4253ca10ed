// A solver drops its grid when it is archived and keeps one edge.
#include <torch/torch.h>

class HeatSolver {
 public:
  void start();
  void archive();
  void archive_compactly();

 private:
  torch::Tensor grid_, edge_;
};

void HeatSolver::start() { grid_ = torch::zeros({3000, 3000}, torch::kDouble); }

void HeatSolver::archive() {
  edge_ = grid_[0]; // BUG: retained-view
  grid_.reset();
}

void HeatSolver::archive_compactly() {
  edge_ = grid_.select(1, 0).contiguous();
  grid_.reset();
}

class Monitor {
 public:
  Monitor() : grid_(torch::zeros({3000, 3000})) {}
  void watch(int64_t row) { watched_ = grid_[row]; }
  void cool() { grid_.mul_(0.99); }

 private:
  torch::Tensor grid_, watched_;
};
