// A model that AOTInductor has compiled records no graph, and keeps no input.
// REQUIRES: c++20
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#include <torch/torch.h>

void collect(torch::inductor::AOTIModelPackageLoader &model, torch::nn::Linear &encoder) {
  std::vector<torch::Tensor> results, features;
  for (int i = 0; i < 100; ++i) {
    auto encoded = encoder(torch::rand({4, 8})); // BUG: missing-no-grad
    results.push_back(model.run({encoded})[0]);
    features.push_back(encoded); // BUG: retained-graph
  }
}

float best(torch::inductor::AOTIModelPackageLoader &model, const torch::Tensor &input) {
  const float *scores = model.run({input})[0].data_ptr<float>(); // BUG: dangling-data-ptr
  return scores[0];
}
