// A caption decoder that runs on the GPU and builds masks and states as it goes.
#include <torch/torch.h>
#include <vector>

class Captioner {
 public:
  Captioner() : words_(5000, 64), project_(64, 5000) {
    words_->to(device_);
    project_->to(device_);
  }

  torch::Tensor embed(const std::vector<int64_t>& ids) {
    return words_(torch::tensor(ids)); // BUG: device-mismatch
  }

  torch::Tensor embed_moved(const std::vector<int64_t>& ids) { return words_(torch::tensor(ids).to(device_)); }

  torch::Tensor with_positions(const torch::Tensor& ids) {
    auto h = words_(ids.to(device_));
    return h + positions(ids.size(0)); // BUG: device-mismatch
  }

  torch::Tensor scaled(const torch::Tensor& ids) {
    auto h = words_(ids.to(device_));
    return h * torch::tensor(8.0) + positions(ids.size(0)).to(h.device());
  }

  torch::Tensor with_start(const torch::Tensor& ids) {
    auto h = words_(ids.to(device_));
    return torch::cat({torch::zeros({1, 64}), h}); // BUG: device-mismatch
  }

  torch::Tensor with_end(const torch::Tensor& ids) {
    auto h = words_(ids.to(device_));
    return torch::cat({h, h.new_zeros({1, 64})});
  }

  torch::Tensor loss(const torch::Tensor& ids, const std::vector<int64_t>& next) {
    auto logits = project_(words_(ids.to(device_)));
    return torch::nn::functional::cross_entropy(logits, torch::tensor(next)); // BUG: device-mismatch
  }

  torch::Tensor chosen_rows(const torch::Tensor& ids, const std::vector<int64_t>& rows) {
    auto logits = project_(words_(ids.to(device_)));
    return logits.index({torch::tensor(rows)});
  }

 private:
  static torch::Tensor positions(int64_t n) { return torch::arange(n).unsqueeze(1).expand({n, 64}).sin(); }
  torch::Device device_{torch::kCUDA};
  torch::nn::Embedding words_;
  torch::nn::Linear project_;
};
