// Each function has a finding whose fix could change a result, in this build or
// in one with OTHER, so --fix leaves the file alone.
//
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cpp
// RUN: %status 1 %tidy --fix a.cpp | grep '13 findings, 0 fixed'
// RUN: cmp %s a.cpp
#include <iostream>
#include <torch/torch.h>

using torch::Tensor;

static Tensor weights() { return torch::ones({4}, torch::requires_grad()); }

template <class F> struct AtExit {
  F run;
  ~AtExit() { run(); }
};
template <class F> AtExit(F) -> AtExit<F>;

void holder_keeps_the_sizes_alive() {
  auto w = weights();
  std::vector<Tensor> kept;
  for (int i = 0; i < 5; ++i) {
    auto out = w * i;
    auto shape = out.sizes();
    out.sum().backward();
    kept.push_back(out);
    out = out.relu();
    std::cout << torch::zeros(shape);
  }
}

void mention_in_a_lambda_that_is_not_understood() {
  auto w = weights();
  std::vector<Tensor> kept;
  AtExit last{[&] { std::cout << ({ kept.back(); }).requires_grad(); }};
  for (int i = 0; i < 5; ++i) {
    auto loss = (w * i).sum();
    loss.backward();
    kept.push_back(loss);
  }
}

static auto measure(const Tensor &loss) {
#ifdef OTHER
  return loss.item<float>();
#else
  return loss * 1;
#endif
}

void term_is_a_number_in_another_build() {
  auto w = weights();
  auto total = torch::zeros({});
  for (int i = 0; i < 5; ++i) {
    auto term = measure(w.sum());
    total += term;
  }
}

static Tensor loss_or_nothing(const Tensor &w) {
#ifdef OTHER
  return {};
#endif
  return w.sin().sum();
}

void value_is_undefined_in_another_build() {
  auto w = weights();
  std::vector<Tensor> kept;
  for (int i = 0; i < 5; ++i)
    kept.push_back(loss_or_nothing(w));
}

void value_is_undefined_at_first() {
  auto w = weights();
  std::vector<Tensor> kept;
  Tensor loss;
  for (int i = 0; i < 5; ++i) {
    if (rand() % 2)
      loss = w.sin().sum();
    kept.push_back(loss);
  }
}

static void show(const Tensor &t) { std::cout << t; }

void callee_differs_in_another_build() {
  auto w = weights();
  auto total = torch::zeros({});
  for (int i = 0; i < 5; ++i)
    total += w.sum();
#ifdef OTHER
  torch::autograd::backward(
#else
  show(
#endif
      {total});
}

#ifdef OTHER
#define REPORT(t) t.backward()
constexpr int Along = 1;
constexpr auto Real = torch::kFloat64;
#else
#define REPORT(t) std::cout << t
constexpr int Along = 0;
constexpr auto Real = torch::kFloat32;
#endif

void macro_differs_in_another_build() {
  auto w = weights();
  auto total = torch::zeros({});
  for (int i = 0; i < 5; ++i)
    total += w.sum();
  REPORT(total);
}

Tensor view_is_strided_in_another_build() { return torch::rand({512, 512}).select(Along, 0); }

void dtypes_agree_in_another_build() {
  auto target = torch::rand({4}, torch::kFloat64);
  std::cout << torch::binary_cross_entropy(torch::rand({4}, Real), target);
}

void default_dtype_differs_in_another_build() {
  auto target = torch::rand({4}, torch::kFloat64);
  std::cout << torch::binary_cross_entropy(torch::rand({4}), target);
}

void configure() {
#ifdef OTHER
  torch::set_default_dtype(caffe2::TypeMeta::Make<double>());
#endif
}

void write_with_a_graph_throws() {
  auto w = weights();
  auto total = torch::zeros({2}).unbind()[0];
  for (int i = 0; i < 5; ++i)
    total += w.sum();
}

Tensor leaf_over_a_buffer() {
  std::vector<float> buffer(4);
  return torch::from_blob(buffer.data(), {4}, torch::requires_grad());
}

Tensor only_a_shape() {
  std::vector<float> nothing;
  return torch::from_blob(nothing.data(), {5, 3});
}
