// A learned controller fed from a double-precision physics engine.
#include <torch/torch.h>
#include <vector>

struct Joints {
  std::vector<double> angles = std::vector<double>(6);
};

static torch::Tensor observe(Joints& j) {
  return torch::from_blob(j.angles.data(), {1, 6}, torch::kDouble).clone();
}

class Controller {
 public:
  Controller() : policy_(6, 6), exact_(6, 6), mixing_(torch::eye(6)), offset_(torch::zeros({6}, torch::kFloat64)) {
    exact_->to(torch::kDouble);
  }

  torch::Tensor torque(Joints& j) {
    return policy_(observe(j)); // BUG: input-dtype-mismatch
  }

  torch::Tensor torque_exact(Joints& j) { return exact_(observe(j)); }

  torch::Tensor torque_from_list(Joints& j) { return policy_(torch::tensor(j.angles)); }

  torch::Tensor torque_exact_from_list(Joints& j) {
    return exact_->forward(torch::tensor(j.angles)); // BUG: input-dtype-mismatch
  }

  torch::Tensor torque_calibrated(Joints& j) {
    auto x = observe(j).to(torch::kFloat);
    x = x - offset_;
    return policy_->forward(x); // BUG: input-dtype-mismatch
  }

  torch::Tensor torque_calibrated_in_place(Joints& j) {
    auto x = observe(j).to(torch::kFloat);
    x -= offset_;
    return policy_->forward(x * offset_.norm());
  }

  torch::Tensor motor_space(Joints& j) {
    return torch::matmul(observe(j), mixing_); // BUG: input-dtype-mismatch
  }

  torch::Tensor motor_space_matched(Joints& j) {
    auto x = observe(j);
    return torch::matmul(x, mixing_.type_as(x)) + x * mixing_.diagonal();
  }

 private:
  torch::nn::Linear policy_, exact_;
  torch::Tensor mixing_, offset_;
};
