// A process-wide table lives on; a scratch table behind a global view does not.
#include <torch/torch.h>

static torch::Tensor g_reference_tone;
static torch::Tensor g_window;

torch::Tensor position_code(int64_t position) {
  static const torch::Tensor table = torch::randn({8192, 768});
  return table[position];
}

void calibrate() {
  auto sweep = torch::linspace(0, 1000, 4800000).sin();
  g_reference_tone = sweep.slice(0, 0, 480).cpu(); // BUG: retained-view
}

void calibrate_window() {
  auto sweep = torch::linspace(0, 1000, 4800000).cos();
  g_window = sweep.slice(0, 0, 480).to(torch::kFloat64);
}

int main() {
  calibrate();
  calibrate_window();
  auto level = g_reference_tone.sum() + position_code(3).sum();
  return level.item<float>() > g_window.sum().item<float>();
}
