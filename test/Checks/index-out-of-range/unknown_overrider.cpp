// Each transform suits some data. Which one a caller passes cannot be known.
#include <torch/torch.h>

struct Transform {
  virtual int64_t width(const torch::Tensor& data) = 0;
};
struct ForSignals : Transform {
  int64_t width(const torch::Tensor& data) override { return data.size(0); }
};
struct ForImages : Transform {
  int64_t width(const torch::Tensor& data) override { return data.size(2); }
};

int64_t through_any(Transform& transform) { return transform.width(torch::rand({100})); }

int64_t directly() { return torch::rand({100}).size(2); } // BUG: index-out-of-range

torch::Tensor rank_grows_in_a_loop() {
  auto t = torch::zeros({2});
  for (int i = 0; i < 6; ++i) t = t.unsqueeze(0);
  return t.sum(6);
}
