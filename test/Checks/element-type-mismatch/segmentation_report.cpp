// Counts pixels and classes in a segmentation result.
#include <torch/torch.h>
#include <vector>

static torch::Tensor class_map(const torch::Tensor& logits) { return logits.argmax(0).contiguous(); }

class Report {
 public:
  Report() : confusion_(torch::zeros({21, 21}, torch::kLong)), area_(torch::zeros({21}, torch::kDouble)) {}

  void add(const torch::Tensor& logits, const std::vector<int>& truth) {
    auto predicted = class_map(logits);
    const int* p = predicted.data_ptr<int>(); // BUG: element-type-mismatch
    auto table = confusion_.accessor<int64_t, 2>();
    for (size_t i = 0; i < truth.size(); ++i) ++table[truth[i]][p[i]];
  }

  void add_narrow(const torch::Tensor& logits, const std::vector<int>& truth) {
    auto predicted = class_map(logits).to(torch::kInt32);
    const int* p = predicted.data_ptr<int>();
    auto table = confusion_.accessor<int64_t, 2>();
    for (size_t i = 0; i < truth.size(); ++i) ++table[truth[i]][p[i]];
  }

  int64_t support(int64_t c) const {
    auto rows = confusion_.sum(1, /*keepdim=*/true);
    return rows.accessor<int64_t, 1>()[c]; // BUG: element-type-mismatch
  }

  float recall(int64_t c) const {
    auto ratio = confusion_.diagonal() / confusion_.sum(1);
    return ratio.accessor<float, 1>()[c];
  }

  float weighted_area(int64_t c) const {
    auto weighted = torch::ones({21}) * area_;
    return weighted.data_ptr<float>()[c]; // BUG: element-type-mismatch
  }

  float share(int64_t c) const {
    auto scaled = torch::ones({21}) / area_.sum();
    return scaled.data_ptr<float>()[c];
  }

  float total_area() const { return area_.sum().item<float>(); }

 private:
  torch::Tensor confusion_, area_;
};

int64_t foreground_pixels(const torch::Tensor& probability) {
  auto mask = (probability > 0.5).contiguous();
  const uint8_t* m = mask.data_ptr<uint8_t>(); // BUG: element-type-mismatch
  int64_t n = 0;
  for (int64_t i = 0; i < mask.numel(); ++i) n += m[i];
  return n;
}

int64_t background_pixels(const torch::Tensor& probability) {
  auto mask = probability.le(0.5).contiguous();
  const bool* m = mask.data_ptr<bool>();
  int64_t n = 0;
  for (int64_t i = 0; i < mask.numel(); ++i) n += m[i];
  return n;
}
