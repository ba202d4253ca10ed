// A script's methods that deal in plain values record no graph.
#include <torch/script.h>

int64_t context_length(torch::jit::Module &model, const c10::IValue &language) {
  return model.run_method("context_length", language).toInt();
}

int64_t frames(torch::jit::Module &model) { return model.run_method("count_frames", torch::ones({1, 16000})).toInt(); }

float first_score(torch::jit::Module &model) {
  return model.run_method("encode", torch::ones({1, 16000})).toTensor()[0].item<float>(); // BUG: missing-no-grad
}

class Recogniser {
public:
  explicit Recogniser(const std::string &path) : model(torch::jit::load(path)) { torch::GradMode::set_enabled(false); }
  float score(const torch::Tensor &audio) { return model.forward({audio}).toTensor().item<float>(); }

private:
  torch::jit::Module model;
};
