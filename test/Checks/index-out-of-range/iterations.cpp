// The state of one iteration goes only with that iteration's counter.
#include <torch/torch.h>
using torch::Tensor;
void use(Tensor);

Tensor grows(Tensor step) {
  auto states = torch::zeros({1, 4});
  for (int t = 0; t < 10; ++t)
    states = torch::cat({states, (states[t] * 0.9).unsqueeze(0)});
  return states;
}

void placeholder(Tensor x, torch::Device device) {
  auto previous = torch::full({1}, -1, torch::kLong);
  auto smooth = torch::zeros({4});
  for (int t = 0; t < 5; ++t) {
    auto y = x.to(device);
    if (t > 0)
      use(x.index_select(0, previous) + smooth.to(device));
    if (t % 2 == 1)
      use(y + smooth);
    previous = x.argmax(0, true);
    smooth = y;
  }
}

void only_at_first() {
  auto h = torch::zeros({8});
  for (int t = 0; t < 5; ++t) {
    if (t == 0)
      use(h[7]);
    h = torch::zeros({2});
  }
}

void wrong_at_first() {
  auto h = torch::zeros({2});
  for (int t = 0; t < 5; ++t) {
    if (t == 0)
      use(h[7]); // BUG: index-out-of-range
    h = torch::zeros({8});
  }
}

void wrong_later() {
  auto h = torch::zeros({2});
  for (int t = 0; t < 5; ++t)
    if (t > 0)
      use(h[7]); // BUG: index-out-of-range
}

void triangle(int64_t n) {
  auto t = torch::zeros({n, n});
  for (int64_t i = 0; i < n; ++i)
    for (int64_t j = i + 1; j < n; ++j)
      t[i + 1][j] = 1;
}

void ends_in_time() {
  auto t = torch::rand({10});
  for (int i = 0; i < 20; ++i) {
    use(t[i]);
    if (i == 9)
      std::exit(0);
  }
}

void logs(Tensor t) {
  for (int64_t i = 0; i <= t.size(0); ++i) {
    if (i % 10 == 0 || i > 500)
      std::cout << i;
    use(t[i]); // BUG: index-out-of-range
  }
}

void forms(Tensor t) {
  for (int64_t i = t.size(0); i >= 0; --i)
    use(t[i]); // BUG: index-out-of-range
  for (int64_t i = t.size(0) - 1; i >= 0; --i)
    use(t[i]);
  for (int64_t i = 0; i != t.size(0) + 1; ++i)
    use(t[i]); // BUG: index-out-of-range
  for (int64_t i = 0; i != t.size(0); ++i)
    use(t[i]);
  for (const auto i : c10::irange(1, t.size(0) + 1))
    use(t[i]); // BUG: index-out-of-range
  for (const auto i : c10::irange(t.size(0)))
    use(t[i]);
}
