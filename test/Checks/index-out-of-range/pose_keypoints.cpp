// Reads joints and confidences from a pose estimator's fixed-size output.
#include <torch/torch.h>
#include <vector>

using torch::indexing::Slice;

enum Field { kX, kY, kScore, kFieldCount };
constexpr int64_t kJoints = 17;

static torch::Tensor as_joints(const torch::Tensor& raw) { return raw.reshape({kJoints, kFieldCount}); }

torch::Tensor visibility(const torch::Tensor& raw) {
  return as_joints(raw).index({Slice(), static_cast<int64_t>(kFieldCount)}); // BUG: index-out-of-range
}

torch::Tensor confidence(const torch::Tensor& raw) { return as_joints(raw).index({Slice(), -1}); }

torch::Tensor centre(const torch::Tensor& raw) {
  auto mean = as_joints(raw).mean(0);
  return mean.softmax(1); // BUG: index-out-of-range
}

torch::Tensor centre_kept(const torch::Tensor& raw) {
  auto mean = as_joints(raw).mean(0, true);
  return mean.softmax(1).unsqueeze(2);
}

class Skeleton {
 public:
  Skeleton() : joints_(torch::zeros({kJoints, 3})) {}

  void update(const torch::Tensor& raw) { joints_.copy_(as_joints(raw)); }

  float total_score() const {
    float total = 0;
    for (int64_t j = 0; j <= kJoints; ++j) {
      total += joints_[j][2].item<float>(); // BUG: index-out-of-range
    }
    return total;
  }

  float chain_length() const {
    float total = 0;
    for (int64_t j = 1; j <= kJoints; ++j) {
      if (j == kJoints) break;
      total += (joints_[j] - joints_[j - 1]).norm().item<float>();
    }
    return total;
  }

  torch::Tensor legs() const {
    return joints_.narrow(0, 12, 6); // BUG: index-out-of-range
  }

  torch::Tensor legs_sliced() const { return joints_.slice(0, 12, 18); }

  torch::Tensor last_joint_by_field() const { return joints_.t().select(1, 16); }

 private:
  torch::Tensor joints_;
};
