// Request handlers of a content moderation server, and its nightly tuning.
#include <torch/torch.h>
#include <torch/script.h>
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

class Moderator {
 public:
  explicit Moderator(const std::string& path) : encoder_(torch::jit::load(path)) { encoder_.eval(); }

  std::vector<float> embed(const torch::Tensor& ids) {
    std::vector<torch::jit::IValue> inputs{ids};
    auto outputs = encoder_.forward(inputs).toTuple(); // MISSED: missing-no-grad
    auto pooled = outputs->elements()[1].toTensor().contiguous();
    return {pooled.data_ptr<float>(), pooled.data_ptr<float>() + pooled.numel()};
  }

  bool any_flagged(const std::vector<torch::Tensor>& vectors) {
    return std::any_of(vectors.begin(), vectors.end(), [this](const torch::Tensor& v) {
      return (head_->forward(v).sigmoid() > 0.8).any().item<bool>(); // BUG: missing-no-grad
    });
  }

  int64_t count_flagged(const std::vector<torch::Tensor>& vectors) {
    torch::InferenceMode inference;
    return std::count_if(vectors.begin(), vectors.end(), [this](const torch::Tensor& v) {
      return (head_->forward(v).sigmoid() > 0.8).any().item<bool>();
    });
  }

  void record(const torch::Tensor& v) {
    auto score = head_(v); // BUG: missing-no-grad
    torch::NoGradGuard no_grad;
    total_ += score.sum().item<double>();
  }

  float tune(const torch::Tensor& v, const torch::Tensor& label, torch::optim::Optimizer& opt, bool apply) {
    auto loss = torch::binary_cross_entropy_with_logits(head_(v), label);
    if (apply) descend(loss, opt);
    return loss.item<float>();
  }

  torch::Tensor evasive_variant(const torch::Tensor& v) {
    head_->eval();
    auto probe = v.clone().set_requires_grad(true);
    head_(probe).sum().backward();
    return (v - 0.01 * probe.grad().sign()).detach();
  }

 private:
  static void descend(const torch::Tensor& loss, torch::optim::Optimizer& opt) {
    opt.zero_grad();
    loss.backward();
    opt.step();
  }

  torch::jit::Module encoder_;
  torch::nn::Linear head_{768, 1};
  double total_ = 0;
};

torch::Tensor category_of(const torch::Tensor& v) {
  torch::nn::Linear categories(768, 12);
  torch::load(categories, "categories.pt");
  return std::get<1>(categories(v).max(-1)); // BUG: missing-no-grad
}

float pooled_peak(const torch::Tensor& pixels) {
  torch::nn::AvgPool2d pool(2);
  return pool(pixels.detach()).max().item<float>();
}
