#include <torch/torch.h>
using torch::Tensor;

Tensor products(int64_t batch) {
  auto x = torch::rand({batch, 8}), w = torch::rand({4, 8});
  auto right = x.matmul(w.t());
  return right + x.matmul(w); // BUG: shape-mismatch
}

Tensor normalise(int64_t height, int64_t width) {
  auto image = torch::rand({3, 32, 32}), mean = torch::tensor({0.4, 0.5, 0.6});
  auto right = image - mean.view({3, 1, 1}) + torch::rand({height, width});
  return right + (image - mean); // BUG: shape-mismatch
}

Tensor steps(int64_t n) {
  auto x = torch::rand({n + 1}), y = torch::rand({n});
  return x - y; // BUG: shape-mismatch
}

void writes() {
  auto total = torch::zeros({4, 1}), rows = torch::zeros({4, 3});
  rows += total;
  total += rows; // BUG: shape-mismatch
  rows[0] = torch::ones({1, 3}); // BUG: shape-mismatch
  rows[1] = torch::ones({4}); // BUG: shape-mismatch
}

Tensor joins(int64_t n) {
  auto a = torch::rand({n, 4}), b = torch::rand({n, 6});
  auto wide = torch::cat({a, b, torch::empty({0})}, 1);
  auto tall = torch::cat({a, b}); // BUG: shape-mismatch
  return torch::stack({a, b}); // BUG: shape-mismatch
}

void counts(int64_t n) {
  auto x = torch::rand({4, 6});
  auto fine = x.view({-1, 8}).reshape({n, 2});
  auto whole = x.reshape({5, 5}); // BUG: shape-mismatch
  auto open = x.view({-1, 5}); // BUG: shape-mismatch
  auto wider = x.expand({4, 12}); // BUG: shape-mismatch
}

Tensor mergeHeads(Tensor x, int64_t batch, int64_t time) {
  auto heads = x.reshape({batch, 8, time, 16}).contiguous().transpose(1, 2);
  auto right = heads.contiguous().view({batch, time, 128});
  auto split = heads.view({batch, time, 8, 4, 4});
  return heads.view({batch, time, 128}); // BUG: shape-mismatch
  // FIXED: return heads.reshape({batch, time, 128});
}

void strided() {
  auto planes = torch::rand({1, 4, 5, 3}).permute({0, 3, 1, 2});
  auto pixels = planes.view({3, 20});
  auto all = (planes * 2).view({-1}); // BUG: shape-mismatch
  auto rows = torch::rand({4, 6}).slice(0, 0, 2).view({-1});
  auto columns = torch::rand({4, 6}).slice(1, 0, 2).view({-1}); // BUG: shape-mismatch
  auto single = torch::rand({1, 6}).t().view({-1});
}

Tensor tested(Tensor x) {
  TORCH_CHECK(x.size(-1) == 3);
  return x.matmul(torch::eye(4)); // BUG: shape-mismatch
}

bool meantToThrow() {
  try {
    auto a = torch::rand({2, 3});
    a.mm(a);
    return false;
  } catch (const c10::Error &) {
    return true;
  }
}

torch::Tensor merelyCaught() {
  try {
    auto a = torch::rand({2, 3});
    return a.mm(a); // BUG: shape-mismatch
  } catch (const c10::Error &) {
    return {};
  }
}

// `to` returns the view itself if that is of doubles already.
torch::Tensor turnedThroughItsConversion(torch::Tensor x) {
  auto rows = x.view({2, 3});
  rows.to(torch::kDouble).t_();
  return rows.mm(torch::rand({2, 4}, x.options()));
}
