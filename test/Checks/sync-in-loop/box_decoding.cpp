// Turns a detector's GPU output into lists of boxes and histograms.
#include <torch/torch.h>
#include <iostream>
#include <vector>

struct Box {
  float score;
  int64_t label;
};

class Decoder {
 public:
  explicit Decoder(const torch::Tensor& raw) : rows_(raw.to(torch::kCUDA)) {}

  std::vector<float> scores() const {
    std::vector<float> out;
    for (int64_t i = 0; i < rows_.size(0); ++i) {
      out.push_back(rows_.index({i, 4}).item<float>()); // BUG: sync-in-loop
    }
    return out;
  }

  std::vector<Box> boxes() const {
    const auto host = rows_.to(torch::kCPU);
    std::vector<Box> out;
    for (int64_t i = 0; i < host.size(0); ++i) out.push_back({host[i][4].item<float>(), host[i][5].item<int64_t>()});
    return out;
  }

  std::vector<int> histogram() const {
    std::vector<int> counts(80);
    for (int64_t i = 0; i < rows_.size(0); ++i) ++counts[label_of(i)];
    return counts;
  }

  std::vector<torch::Tensor> corners() const {
    std::vector<torch::Tensor> out;
    for (const auto& row : rows_.unbind(0)) {
      out.push_back(row.slice(0, 0, 4).cpu()); // BUG: sync-in-loop
    }
    return out;
  }

  torch::Tensor areas() const {
    std::vector<torch::Tensor> out;
    for (int64_t i = 0; i < rows_.size(0); ++i) out.push_back(rows_[i][2] * rows_[i][3]);
    return torch::stack(out).cpu();
  }

 private:
  int64_t label_of(int64_t i) const {
    return rows_[i][5].item<int64_t>(); // BUG: sync-in-loop
  }
  torch::Tensor rows_;
};

double mean_confidence(const std::vector<torch::Tensor>& batches) {
  double total = 0;
  for (const auto& batch : batches) total += batch.cuda().select(1, 4).mean().item<double>();
  return total / batches.size();
}
