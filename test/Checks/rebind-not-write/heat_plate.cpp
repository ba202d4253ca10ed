// Boundary conditions and sources for an explicit heat equation solver.
#include <torch/torch.h>
#include <vector>

using namespace torch::indexing;

static void cool_down(torch::Tensor field, double ambient) {
  field = torch::full_like(field, ambient); // BUG: rebind-not-write
}

static void warm_up(torch::Tensor field, double amount) { field += amount; }

static double mean_kelvin(torch::Tensor field) {
  field = field + 273.15;
  return field.mean().item<double>();
}

class Plate {
 public:
  Plate() : u_(torch::zeros({64, 64})), heaters_(torch::tensor({8, 24, 40})) {}

  void apply_edges(const torch::Tensor& profile) {
    u_[0] = profile;
    u_.select(1, 0) = profile;
    torch::Tensor bottom = u_[63];
    bottom = profile; // BUG: rebind-not-write
    torch::Tensor right = u_.select(1, 63);
    right.copy_(profile);
  }

  void apply_heaters(double power) {
    u_.index({heaters_}) += power; // BUG: rebind-not-write
    u_.index({Slice(30, 34), Slice(30, 34)}) += power;
  }

  void cap(double limit) {
    u_.index({u_ > limit}) = limit; // BUG: rebind-not-write
    u_.index_put_({u_ < -limit}, -limit);
  }

  torch::Tensor heater_rows_in_kelvin() const {
    auto rows = u_.index_select(0, heaters_);
    rows.add_(273.15);
    return rows;
  }

  void damp_heater_rows() {
    auto rows = u_.index({heaters_});
    rows.mul_(0.5);
    u_.index_put_({heaters_}, rows);
  }

  torch::Tensor hottest_row() const {
    auto best = u_[0];
    for (int64_t r = 1; r < 64; ++r) {
      if ((u_[r].sum() > best.sum()).item<bool>()) best = u_[r];
    }
    return best;
  }

  double restart() {
    cool_down(u_, 20.0);
    warm_up(u_, 1.0);
    return mean_kelvin(u_);
  }

 private:
  torch::Tensor u_, heaters_;
};
