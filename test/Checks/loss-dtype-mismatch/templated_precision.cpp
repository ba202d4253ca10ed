// A template picks the target's dtype from its element type.
#include <torch/torch.h>
#include <type_traits>
#include <vector>

template <typename T>
constexpr torch::ScalarType scalar_of() {
  if constexpr (std::is_same_v<T, double>) return torch::kDouble;
  else return torch::kFloat;
}

template <typename T>
torch::Tensor count_loss(const std::vector<T>& counts) {
  auto observed = torch::tensor(counts, scalar_of<T>());
  auto log_rate = torch::zeros({observed.size(0)}, torch::requires_grad());
  return torch::nn::functional::poisson_nll_loss(log_rate, observed); // BUG: loss-dtype-mismatch
}

template <torch::ScalarType Type>
torch::Tensor consistent_loss(int64_t n) {
  auto observed = torch::ones({n}, Type);
  auto log_rate = torch::zeros({n}, torch::dtype(Type).requires_grad(true));
  return torch::nn::functional::poisson_nll_loss(log_rate, observed);
}

int main() {
  count_loss(std::vector<double>{1, 4, 2}).backward();
  consistent_loss<torch::kDouble>(3).backward();
  consistent_loss<torch::kFloat>(3).backward();
}
