// A project-wide dtype constant is used for the model and forgotten for one tensor.
#include <torch/torch.h>
#include <memory>

namespace config {
constexpr auto kReal = torch::kFloat64;
inline torch::TensorOptions real() { return torch::dtype(kReal); }
}  // namespace config

struct Surrogate : torch::nn::Module {
  Surrogate() {
    layer = register_module("layer", torch::nn::Linear(2, 1));
    to(config::kReal);
  }
  torch::Tensor forward(const torch::Tensor& x) { return layer->forward(x).sin(); }
  torch::nn::Linear layer{nullptr};
};

int main() {
  auto model = std::make_shared<Surrogate>();
  torch::optim::Adam opt(model->parameters());
  for (int i = 0; i < 100; ++i) {
    auto inside = model->forward(torch::rand({500, 2}, config::real()));
    auto border = model->forward(torch::rand({40, 2}, config::real()));
    auto a = at::mse_loss(inside, torch::ones({500, 1}, config::real()));
    auto b = at::mse_loss(border, torch::zeros({40, 1})); // BUG: loss-dtype-mismatch
    opt.zero_grad();
    (a + b).backward();
    opt.step();
  }
}
