#include <torch/torch.h>

void note(const char *);

#define API_BEGIN try {
#define API_END } catch (...) { return -1; } return 0;
#define LOGGED(code) try { code; } catch (const std::exception &error) { note(error.what()); }
#define MUST_THROW(code) { bool threw = false; try { code; } catch (...) { threw = true; } TORCH_CHECK(threw); }

int exported() {
  API_BEGIN
  const auto a = torch::ones({2, 3});
  a.mm(a).print(); // BUG: shape-mismatch
  API_END
}

void logged() {
  const auto a = torch::ones({2, 3});
  LOGGED(a.mm(a).print()) // BUG: shape-mismatch
}

void refused() {
  const auto a = torch::ones({2, 3});
  MUST_THROW(a.mm(a).print())
}

template <class F> bool throws(F code) {
  try {
    code();
  } catch (const c10::Error &) {
    return true;
  }
  return false;
}

template <class F> int guarded(F code) {
  try {
    code();
  } catch (...) {
    return -1;
  }
  return 0;
}

bool refused_through_a_helper() {
  return throws([] { torch::ones({2, 3}).view({7}).print(); });
}

int exported_through_a_helper() {
  return guarded([] { torch::ones({2, 3}).view({7}).print(); }); // BUG: shape-mismatch
}

void in_background(const std::function<void()> &job) {
  try {
    job();
  } catch (...) {
    return;
  }
}

void swallowed() {
  in_background([] { torch::ones({2, 3}).view({7}).print(); }); // BUG: shape-mismatch
}

bool leaks_whether_or_not_it_throws(torch::nn::Linear &net, const torch::Tensor &x) {
  std::vector<torch::Tensor> losses;
  return throws([&] {
    for (int i = 0; i < 100; ++i) {
      const auto loss = net(x).sum();
      loss.backward();
      losses.push_back(loss); // BUG: retained-graph
    }
  });
}
