// What one method stores in a member is what the others run, whoever calls them.
#include <torch/script.h>
torch::jit::Module compileForInference(torch::jit::Module);

class Models {
public:
  void load(const std::string &path) {
    frozen = torch::jit::freeze(torch::jit::load(path));
    compiled = compileForInference(torch::jit::load(path));
    plain = torch::jit::load(path);
  }
  float total(torch::Tensor x) {
    float sum = frozen.forward({x}).toTensor().item<float>();
    sum += compiled.forward({x}).toTensor().item<float>();
    return sum + plain.forward({x}).toTensor().item<float>(); // BUG: missing-no-grad
  }

private:
  torch::jit::Module frozen, compiled, plain;
};

float serve(Models &models, torch::Tensor x) { return models.total(x); }
