// A library's scope guard runs its callback later, not where it is given.
#include <torch/torch.h>

struct Cleanup {
  explicit Cleanup(std::function<void()> callback);
  ~Cleanup();
};

float freed_on_exit() {
  auto *values = static_cast<float *>(calloc(4, sizeof(float)));
  torch::Tensor t = torch::from_blob(values, {4});
  Cleanup guard([&] { free(values); });
  return t.sum().item<float>();
}

float freed_at_once() {
  auto *values = static_cast<float *>(calloc(4, sizeof(float)));
  torch::Tensor t = torch::from_blob(values, {4});
  [&] { free(values); }();
  return t.sum().item<float>(); // BUG: dangling-blob
}
