// One fault of each kind. Each function returns whether the program did what
// its author meant.
#include <iostream>
#include <malloc.h>
#include <sstream>
#include <torch/torch.h>

namespace nn = torch::nn;
namespace F = torch::nn::functional;

static torch::Tensor ones() {
  std::vector<float> buffer(4096, 1.f);
  return torch::from_blob(buffer.data(), {4096});
}
static bool dangling_blob() { return ones()[100].item<float>() == 1; }

static bool blob_type_mismatch() {
  std::vector<double> values{1, 2};
  return torch::from_blob(values.data(), {2})[1].item<double>() == 2;
}

static bool dangling_data_ptr() {
  auto matrix = torch::ones({64, 64});
#ifdef BY_HAND
  auto packed = matrix.t().contiguous();
  const float *values = packed.data_ptr<float>();
#else
  const float *values = matrix.t().contiguous().data_ptr<float>();
#endif
  return values[100] == 1;
}

static bool noncontiguous_data_ptr() {
  auto column = torch::arange(12.).view({4, 3}).select(1, 0);
#ifdef BY_HAND
  column = column.contiguous();
#endif
  return column.data_ptr<float>()[1] == 3;
}

static bool element_type_mismatch() {
  auto best = torch::eye(3).argmax(1);
#ifdef BY_HAND
  return best.data_ptr<int64_t>()[2] == 2;
#else
  return best.data_ptr<int>()[2] == 2;
#endif
}

static bool discarded_result() {
  auto t = torch::full({2}, 5.);
  t.clamp(0, 1);
  return t[0].item<float>() == 1;
}

static bool rebind_not_write() {
  auto t = torch::ones({3, 2});
  auto row = t[0];
  row = torch::zeros({2});
  t.index({t > 0}) = 2;
  return t.sum().item<float>() == 8;
}

static bool unnamed_guard() {
  torch::NoGradGuard();
  return !torch::GradMode::is_enabled();
}

static bool missing_no_grad() {
  nn::Linear net(2, 2);
  net->eval();
  auto out = net(torch::ones({1, 2}));
  return !out.unsafeGetTensorImpl()->requires_grad();
}

static void reset(nn::Linear &net) {
  torch::GradMode::set_enabled(false);
  net->weight.zero_();
}
static bool grad_mode_not_restored() {
  nn::Linear net(2, 2);
  reset(net);
  net(torch::ones({1, 2})).sum().backward();
  return true;
}

static bool eval_not_restored() {
  nn::BatchNorm1d net(2);
  torch::optim::SGD sgd(net->parameters(), 0.1);
  for (int epoch = 0; epoch < 3; ++epoch) {
#ifdef BY_HAND
    net->train();
#endif
    sgd.zero_grad();
    net(torch::randn({8, 2})).sum().backward();
    sgd.step();
    torch::NoGradGuard no_grad;
    net->eval();
    net(torch::randn({8, 2}));
  }
  return net->num_batches_tracked.item<int64_t>() == 3;
}

static bool missing_zero_grad() {
  auto w = torch::zeros({1}, torch::requires_grad());
  torch::optim::SGD sgd({w}, 1);
  for (int i = 0; i < 3; ++i) {
    w.sum().backward();
    sgd.step();
  }
  return w.item<float>() == -3;
}

static bool optimizer_rebuilt_in_loop() {
  auto w = torch::zeros({1}, torch::requires_grad());
#ifdef BY_HAND
  torch::optim::SGD sgd({w}, torch::optim::SGDOptions(1).momentum(0.5));
#endif
  for (int i = 0; i < 2; ++i) {
#ifndef BY_HAND
    torch::optim::SGD sgd({w}, torch::optim::SGDOptions(1).momentum(0.5));
#endif
    sgd.zero_grad();
    w.sum().backward();
    sgd.step();
  }
  return w.item<float>() == -2.5;
}

static bool backward_twice() {
  nn::Linear trunk(2, 2);
  auto shared = trunk(torch::ones({1, 2}));
#ifdef BY_HAND
  shared.sum().backward({}, /*retain_graph=*/true);
#else
  shared.sum().backward();
#endif
  shared.mean().backward();
  return trunk->bias.grad()[0].item<float>() == 1.5;
}

struct Head : nn::Module {
  Head() : out(2, 1) {}
  nn::Linear out;
};
static bool unregistered_module() { return Head().parameters().size() == 2; }

static bool input_dtype_mismatch() {
  return torch::mm(torch::ones({2, 2}), torch::ones({2, 2}, torch::kDouble))
      .defined();
}

static bool index_type() {
  return F::cross_entropy(torch::ones({2, 3}), torch::zeros({2}, torch::kInt))
      .defined();
}

static bool index_out_of_range() {
#ifdef BY_HAND
  return torch::ones({4}).index_select(0, torch::tensor({3})).defined();
#else
  return torch::ones({4}).index_select(0, torch::tensor({-1})).defined();
#endif
}

static bool loss_shape_mismatch() {
  auto target = torch::arange(4.);
  return torch::mse_loss(target.view({4, 1}), target).item<float>() == 0;
}

static bool softmax_before_loss() {
  auto scores = torch::eye(10) * 100;
#ifndef BY_HAND
  scores = scores.softmax(1);
#endif
  return F::cross_entropy(scores, torch::arange(10)).item<float>() < 0.01;
}

static bool shape_mismatch() {
  auto image = torch::ones({2, 4, 5}).permute({2, 0, 1});
  return image.view({-1}).size(0) == 40;
}

static bool fragile_squeeze() {
  auto scores = torch::rand({3}) / 4 + torch::tensor({0., 0.6, 0.1});
  auto found = torch::nonzero(scores > 0.5).squeeze();
  return found[0].item<int64_t>() == 1;
}

static bool inplace_breaks_autograd() {
  auto w = torch::ones({2}, torch::requires_grad());
  auto hidden = torch::relu(w);
#ifdef BY_HAND
  hidden = hidden + w;
#else
  hidden += w;
#endif
  hidden.sum().backward();
  return w.grad()[0].item<float>() == 2;
}

static bool untrainable_parameter() {
  auto w = torch::zeros({1});
#ifdef BY_HAND
  w.requires_grad_();
#endif
  auto bias = torch::zeros({1}, torch::requires_grad());
  torch::optim::SGD sgd({w, bias}, 1);
  (w + bias).sum().backward();
  sgd.step();
  return w.item<float>() == -1;
}

struct Reverse : torch::autograd::Function<Reverse> {
  using Context = torch::autograd::AutogradContext;
  using Gradients = torch::autograd::variable_list;
  static torch::Tensor forward(Context *, torch::Tensor x, double scale) {
    return x * scale;
  }
  static Gradients backward(Context *, Gradients g) {
#ifdef BY_HAND
    return {-g[0], torch::Tensor()};
#else
    return {-g[0]};
#endif
  }
};
static bool gradient_count() {
  auto w = torch::ones({1}, torch::requires_grad());
  Reverse::apply(w, 1.).backward();
  return w.grad().item<float>() == -1;
}

struct Identity : torch::autograd::Function<Identity> {
  static torch::Tensor forward(Reverse::Context *, torch::Tensor x) {
    return x.clone();
  }
  static Reverse::Gradients backward(Reverse::Context *, Reverse::Gradients g) {
#ifdef BY_HAND
    g[0] = g[0].contiguous();
#endif
    const torch::Tensor result = torch::empty(g[0].sizes());
    std::copy_n(g[0].data_ptr<float>(), g[0].numel(), result.data_ptr<float>());
    return {result};
  }
};
static bool unchecked_layout() {
  auto x = torch::ones({2, 2}, torch::requires_grad());
  Identity::apply(x).backward(torch::tensor({{0.f, 0.f}, {7.f, 0.f}}).t());
  return x.grad()[0][1].item<float>() == 7;
}

static bool saved_view() {
  auto table = torch::zeros({1000, 1000});
  std::ostringstream file;
  torch::save(table[0], file);
  return file.str().size() < 100000;
}

static bool missing_eval() {
  nn::Sequential net(nn::Dropout(0.5));
#ifdef BY_HAND
  net->eval();
#endif
  torch::NoGradGuard no_grad;
  return net->forward(torch::ones({8})).max().item<float>() == 1;
}

static bool uninitialized_read() {
#ifdef BY_HAND
  auto total = torch::zeros({4096});
#else
  auto total = torch::empty({4096});
#endif
  total += torch::zeros({4096});
  return total[100].item<float>() == 0;
}

static void run(const char *kind, bool (*scenario)()) {
  const torch::AutoGradMode restore(true);
  bool fine = false;
  try {
    fine = scenario();
  } catch (const std::exception &) {
  }
  std::cout << kind << (fine ? " fine\n" : " harmed\n");
}

int main() {
  mallopt(M_PERTURB, 0x55); // New and freed memory is overwritten.
  run("dangling-blob", dangling_blob);
  run("blob-type-mismatch", blob_type_mismatch);
  run("dangling-data-ptr", dangling_data_ptr);
  run("noncontiguous-data-ptr", noncontiguous_data_ptr);
  run("element-type-mismatch", element_type_mismatch);
  run("discarded-result", discarded_result);
  run("rebind-not-write", rebind_not_write);
  run("unnamed-guard", unnamed_guard);
  run("missing-no-grad", missing_no_grad);
  run("grad-mode-not-restored", grad_mode_not_restored);
  run("eval-not-restored", eval_not_restored);
  run("missing-zero-grad", missing_zero_grad);
  run("optimizer-rebuilt-in-loop", optimizer_rebuilt_in_loop);
  run("backward-twice", backward_twice);
  run("unregistered-module", unregistered_module);
  run("input-dtype-mismatch", input_dtype_mismatch);
  run("index-type", index_type);
  run("index-out-of-range", index_out_of_range);
  run("loss-shape-mismatch", loss_shape_mismatch);
  run("softmax-before-loss", softmax_before_loss);
  run("shape-mismatch", shape_mismatch);
  run("fragile-squeeze", fragile_squeeze);
  run("inplace-breaks-autograd", inplace_breaks_autograd);
  run("untrainable-parameter", untrainable_parameter);
  run("gradient-count", gradient_count);
  run("unchecked-layout", unchecked_layout);
  run("saved-view", saved_view);
  run("missing-eval", missing_eval);
  run("uninitialized-read", uninitialized_read);
}
