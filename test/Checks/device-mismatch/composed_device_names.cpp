// A device's name that is put together from its type and an index.
#include <torch/torch.h>
using torch::Tensor;

Tensor left_behind(int gpu) {
  const torch::Device device("cuda:" + std::to_string(gpu));
  Tensor x = torch::ones({4}, device);
  return x + torch::ones({4}); // BUG: device-mismatch
}

Tensor both_there(int gpu) {
  const torch::Device device("cuda:" + std::to_string(gpu));
  return torch::ones({4}, device) + torch::ones({4}, device);
}
