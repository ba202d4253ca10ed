#include <absent/camera.h>
#include <torch/torch.h>

torch::Tensor grab() { return torch::ones({Camera::width()}); }

torch::Tensor first_row() {
  auto table = torch::randn({512, 512});
  return table[0];
}
