// Prepares images and boxes for an object detector.
#include <torch/torch.h>
#include <torch/script.h>
#include <map>
#include <string>
#include <vector>

struct Sample {
  torch::Tensor image, boxes;

  void to(torch::Device device) {
    image = image.to(device);
    boxes.to(device); // BUG: discarded-result
  }

  Sample& clamp(double lo, double hi) {
    boxes.clamp_(lo, hi);
    return *this;
  }
};

class Pipeline {
 public:
  Pipeline(const std::string& path, torch::Device device) : model_(torch::jit::load(path)), device_(device) {
    model_.to(device_);
    model_.eval();
  }

  torch::Tensor run(Sample sample) {
    torch::NoGradGuard no_grad;
    sample.to(device_);
    sample.clamp(0, 640);
    auto x = sample.image.to(torch::kFloat, false, true);
    x.div_(255).sub(0.5); // BUG: discarded-result
    if (x.dim() == 3) x.unsqueeze(0); // BUG: discarded-result
    return model_.forward({x}).toTensor();
  }

  void rescale(torch::Tensor& boxes, double gain, double pad) const {
    boxes.select(1, 0) -= pad;
    boxes.slice(1, 0, 4).div_(gain);
    boxes.select(1, 4) = 1.0;
  }

  void halve(std::map<std::string, torch::Tensor>& features) const {
    for (auto& [name, value] : features) {
      value.toType(torch::kHalf); // BUG: discarded-result
    }
  }

 private:
  torch::jit::Module model_;
  torch::Device device_;
};

bool rejects_bad_shape(const torch::Tensor& boxes) {
  try {
    (void)boxes.view({-1, 4});
  } catch (const c10::Error&) {
    return true;
  }
  return false;
}

void blend(torch::Tensor& out, const torch::Tensor& a, const torch::Tensor& b) {
  torch::add_out(out, a, b, 0.5);
  torch::relu_(out);
}
