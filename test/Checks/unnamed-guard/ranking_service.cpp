// A ranking service whose handlers switch autograd off in different ways.
#include <torch/torch.h>
#include <torch/script.h>
#include <future>
#include <memory>
#include <optional>
#include <vector>

using Serving = c10::InferenceMode;

class Ranker {
 public:
  explicit Ranker(torch::jit::Module model) : model_(std::move(model)) {}

  torch::Tensor rank(const torch::Tensor& items) {
    Serving(true); // BUG: unnamed-guard
    return run(items).argsort(0, true); // BUG: missing-no-grad
  }

  torch::Tensor rank_named(const torch::Tensor& items) {
    auto serving = Serving(true);
    return run(items).argsort(0, true);
  }

  std::future<torch::Tensor> rank_later(torch::Tensor items) {
    return std::async(std::launch::async, [this, items] {
      torch::NoGradGuard{}; // BUG: unnamed-guard
      return run(items);
    });
  }

  torch::Tensor score(const torch::Tensor& items, bool explain) {
    std::optional<torch::NoGradGuard> guard;
    if (!explain) guard.emplace();
    return run(items);
  }

  torch::Tensor score_unoptimised(const torch::Tensor& items) {
    torch::NoGradGuard no_grad;
    torch::jit::GraphOptimizerEnabledGuard(false); // BUG: unnamed-guard
    return run(items);
  }

  torch::Tensor score_once(const torch::Tensor& items) {
    return (torch::NoGradGuard(), run(items));
  }

  torch::Tensor score_on(const torch::Tensor& items) {
    const auto& held = torch::NoGradGuard();
    c10::OptionalDeviceGuard(items.device()); // BUG: unnamed-guard
    return run(items);
  }

  torch::Tensor score_boxed(const torch::Tensor& items) {
    auto guard = std::make_unique<c10::InferenceMode>();
    return run(items);
  }

 private:
  torch::Tensor run(const torch::Tensor& items) { return model_.forward({items}).toTensor(); }
  torch::jit::Module model_;
};
