// A cropping helper is innocent; what its callers do with the parent decides.
#include <torch/torch.h>
#include <functional>
#include <memory>

namespace {
torch::Tensor head(const torch::Tensor& t, int64_t n) { return t.narrow(0, 0, n); }
}  // namespace

struct Preview {
  torch::Tensor rows;
  torch::Tensor whole;
};

std::unique_ptr<Preview> preview_only() {
  auto log = torch::rand({400000, 16});
  auto p = std::make_unique<Preview>();
  p->rows = head(log, 5); // BUG: retained-view
  return p;
}

std::unique_ptr<Preview> preview_with_whole() {
  auto log = torch::rand({400000, 16});
  auto p = std::make_unique<Preview>();
  p->rows = head(log, 5);
  p->whole = log;
  return p;
}

std::function<float()> later_sum() {
  auto log = torch::rand({400000, 16});
  return [top = head(log, 5)] { return top.sum().item<float>(); }; // BUG: retained-view
}

float sum_now() {
  auto log = torch::rand({400000, 16});
  auto top = head(log, 5);
  auto add_up = [top] { return top.sum().item<float>(); };
  return add_up();
}
