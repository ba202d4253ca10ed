// Sizes and indices are compared as numbers, and a test holds for the tensor through copies and helpers.
#include <torch/torch.h>

void use(const torch::Tensor&);
bool wanted(int64_t);

void by_its_own_size(int64_t n) {
  auto t = torch::zeros({n, 3});
  use(t[n - 1]);
  use(t[n]); // BUG: index-out-of-range
  use(t.relu()[n + 1]); // BUG: index-out-of-range
  use(t[-n]);
  use(t[-n - 1]); // BUG: index-out-of-range
}

void through_a_layer(int64_t batch, int64_t width) {
  auto y = torch::nn::Linear(8, width)(torch::rand({batch, 8})).detach();
  use(y.select(1, width - 1));
  use(y.select(1, width)); // BUG: index-out-of-range
  use(y[batch]); // BUG: index-out-of-range
}

static void require_boxes(torch::Tensor boxes) {
  const bool fits = boxes.dim() == 2 && boxes.size(1) == 4;
  TORCH_CHECK(fits);
}

float checked(const torch::Tensor& boxes) {
  const auto copy = boxes;
  require_boxes(boxes);
  return copy.select(1, 3).sum().item<float>() +
         copy.select(1, 4).sum().item<float>(); // BUG: index-out-of-range
}

int64_t tested_on_one_path(const torch::Tensor& x) {
  int64_t total = 0;
  if (x.dim() == 1) total += x.size(0);
  return total + x.size(1);
}

int64_t reshaped_since(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 1);
  x.unsqueeze_(0);
  return x.size(1);
}

float loops(const torch::Tensor& t) {
  float sum = 0;
  for (int64_t i = 0; i <= t.size(0); ++i)
    if (i < t.size(0)) sum += t[i].item<float>();
  for (int64_t i = 0; i <= t.size(0); ++i) {
    if (!wanted(i)) continue;
    sum += t[i].item<float>();
  }
  for (int64_t i = 0; i <= t.size(0); ++i) {
    sum += t[i].item<float>();
    if (i + 1 == t.size(0)) break;
  }
  for (int64_t i = 1; i <= t.size(0); ++i) sum += t[i - 1].item<float>();
  int64_t at = 0;
  while (at < t.sizes()[0]) {
    sum += t[at + 1].item<float>(); // BUG: index-out-of-range
    at += 1;
  }
  return sum;
}

torch::Tensor sameSizes(torch::Tensor x, torch::Tensor y) {
  TORCH_CHECK(y.size(1) == 4);
  TORCH_CHECK(x.sizes() == y.sizes());
  return x.select(1, 3) + x.select(1, 4); // BUG: index-out-of-range
}
