// A script that gives several results may have taken a gradient for one of them, and would throw under a guard.
#include <torch/script.h>

double firstForce(torch::jit::Module &model, torch::Tensor positions) {
  return model.forward({positions}).toGenericDict().at("force").toTensor()[0].item<double>();
}

double energy(torch::jit::Module &model, torch::Tensor positions) {
  return model.forward({positions}).toTuple()->elements()[0].toTensor().item<double>();
}

int64_t label(torch::jit::Module &model, torch::Tensor x) {
  return model.forward({x}).toTuple()->elements()[0].toTensor().argmax().item<int64_t>(); // BUG: missing-no-grad
}
