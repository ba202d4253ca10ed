// A probe remembers a few low bins, with a copy on only one of its paths.
#include <torch/torch.h>
#include <optional>

class Probe {
 public:
  void measure(bool compact);
  void measure_always_copying(bool in_decibels);

 private:
  static constexpr int64_t kLength = 1 << 22;
  std::optional<torch::Tensor> bins_;
};

void Probe::measure(bool compact) {
  auto power = torch::randn({kLength}).square();
  auto low = power.narrow(0, 0, 32);
  if (compact) {
    bins_ = low.clone();
    return;
  }
  bins_ = low.detach().to(torch::kCPU); // BUG: retained-view
}

void Probe::measure_always_copying(bool in_decibels) {
  auto power = torch::randn({kLength}).square();
  auto low = power.narrow(0, 0, 32);
  if (in_decibels) {
    low = 10 * low.log10();
  } else {
    low = low.clone();
  }
  bins_.emplace(low);
}
