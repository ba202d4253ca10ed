// A script that is given no tensor loads a file or changes a setting.
#include <torch/script.h>

float loudness(const std::string& path) {
  auto loader = torch::jit::load("loader.pt");
  auto model = torch::jit::load("model.pt");
  model.get_method("set_normalise")({true});
  auto wave = loader.forward({path}).toTensor().detach();
  return model.forward({wave}).toTensor().item<float>(); // BUG: missing-no-grad
}
