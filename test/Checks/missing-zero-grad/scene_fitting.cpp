// Fits colours, poses and exposure of a scene to photographs.
#include <torch/torch.h>
#include <algorithm>
#include <vector>

using Photos = std::vector<torch::Tensor>;

class Scene {
 public:
  void fit_jointly(const Photos& photos) {
    for (const auto& photo : photos) {
      for (torch::optim::Optimizer* opt : {&colour_opt_, &pose_opt_}) opt->zero_grad();
      error(photo).backward();
      colour_opt_.step();
      pose_opt_.step();
    }
  }

  void fit_with_poses(const Photos& photos) {
    for (const auto& photo : photos) {
      colour_opt_.zero_grad();
      error(photo).backward(); // BUG: missing-zero-grad
      colour_opt_.step();
      pose_opt_.step();
    }
  }

  void refine(const Photos& photos) {
    for (const auto& photo : photos) {
      colour_opt_.zero_grad();
      for (int inner = 0; inner < 4; ++inner) {
        torch::autograd::backward({error(photo)}); // BUG: missing-zero-grad
        colour_opt_.step();
      }
    }
  }

  void fit_finite(const Photos& photos) {
    for (const auto& photo : photos) {
      auto loss = error(photo);
      loss.backward(); // BUG: missing-zero-grad
      if (!loss.isfinite().item<bool>()) {
        colour_opt_.zero_grad();
        continue;
      }
      colour_opt_.step();
    }
  }

  void fit_assigned(const Photos& photos) {
    for (const auto& photo : photos) {
      colour_.mutable_grad() = torch::autograd::grad({error(photo)}, {colour_})[0];
      colour_opt_.step();
    }
  }

  void fit_in_groups(const Photos& photos) {
    auto flush = [this] {
      colour_opt_.step();
      colour_opt_.zero_grad(/*set_to_none=*/false);
    };
    for (size_t i = 0; i < photos.size(); ++i) {
      error(photos[i]).backward();
      if (i % 4 == 3 || i + 1 == photos.size()) flush();
    }
  }

  void fit_poses(const Photos& photos) {
    std::for_each(photos.begin(), photos.end(), [this](const torch::Tensor& photo) {
      error(photo).backward(); // BUG: missing-zero-grad
      pose_opt_.step();
    });
  }

 private:
  torch::Tensor error(const torch::Tensor& photo) { return (colour_.mm(pose_) - photo).abs().mean(); }
  torch::Tensor colour_ = torch::rand({1000, 3}, torch::requires_grad());
  torch::Tensor pose_ = torch::eye(3, torch::requires_grad());
  torch::optim::Adam colour_opt_{std::vector<torch::Tensor>{colour_}};
  torch::optim::Adam pose_opt_{std::vector<torch::Tensor>{pose_}};
};

// REQUIRES: torch-2
