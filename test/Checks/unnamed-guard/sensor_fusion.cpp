// Scoped settings around the stages of a sensor fusion network.
#include <torch/torch.h>
#include <algorithm>
#include <utility>
#include <vector>

using torch::NoGradGuard;

void fuse_on_device(const torch::Tensor& camera, const torch::Tensor& radar);

template <typename Body>
auto without_grad(Body&& body) {
  [[maybe_unused]] NoGradGuard scope;
  return std::forward<Body>(body)();
}

static c10::InferenceMode inference_scope() { return c10::InferenceMode(true); }

class Fusion {
 public:
  enum class Stage { kCalibrate, kTrack };

  torch::Tensor run(Stage stage, const torch::Tensor& x) {
    switch (stage) {
      case Stage::kCalibrate: {
        NoGradGuard(); // BUG: unnamed-guard
        head_->bias.copy_(-head_(x).mean(0));
        return head_->bias;
      }
      case Stage::kTrack: {
        auto scope = inference_scope();
        return head_(x);
      }
    }
    return {};
  }

  torch::Tensor predict(const torch::Tensor& x, bool learning) {
    if (!learning) torch::InferenceMode{}; // BUG: unnamed-guard
    return head_(x);
  }

  torch::Tensor predict_switching(const torch::Tensor& x, bool learning) {
    torch::AutoGradMode mode{learning};
    return head_(x);
  }

  torch::Tensor predict_wrapped(const torch::Tensor& x) {
    return without_grad([&] { return head_(x); });
  }

  torch::Tensor predict_plain(const torch::Tensor& x) {
    c10::InferenceMode inference(); // BUG: unnamed-guard
    return head_(x);
  }

 private:
  torch::nn::Linear head_{24, 6};
};

void fuse_all(const std::vector<torch::Tensor>& cameras, const torch::Tensor& radar) {
  for (const auto& camera : cameras) {
    at::DeviceGuard(camera.device()); // BUG: unnamed-guard
    fuse_on_device(camera, radar);
  }
}

void fuse_one(const torch::Tensor& camera, const torch::Tensor& radar) {
  const at::OptionalDeviceGuard on_device(at::device_of(camera));
  fuse_on_device(camera, radar);
}
