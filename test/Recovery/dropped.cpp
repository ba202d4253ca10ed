// What Clang drops or cannot type may change whatever it names, and costs nothing else. The plugin has no guesses.
// RUN: %marks %s %tidy %s -- | FileCheck %s
// RUN: %marks %s %stock %s -- -include-pch %pch %torch_flags
// CHECK: 1 file analysed, 0 partly
// CHECK: status 1
#include <torch/torch.h>
#include <tracker/tracker.h>
using torch::Tensor;
using torch::nn::Linear;

// Clang drops the uses of these with no error of their own.
struct Trainer {
  tracker::Client client;
  void run(Linear net, Tensor x) {
    torch::optim::SGD optimizer(net->parameters(), 0.1);
    for (int i = 0; i < 100; ++i) {
      client.clear(optimizer);
      net(x).sum().backward();
      optimizer.step();
    }
  }
  void forget(Linear net, Tensor x) {
    torch::optim::SGD optimizer(net->parameters(), 0.1);
    for (int i = 0; i < 100; ++i) {
      client.count(i);
      net(x).sum().backward(); // BUG: missing-zero-grad
      optimizer.step();
    }
  }
};
Tensor shrink(Tensor t, const tracker::Config &config) { return t.detach(); }

#define CUT(value) value = tracker::cut(value)
#define SILENT(value)

void cuts(Linear net, Tensor x, bool verbose) {
  std::vector<Tensor> a, b, c, d, e, f;
  for (int i = 0; i < 100; ++i) {
    auto one = net(x).sum(), two = net(x).sum(), three = net(x).sum(), four = net(x).sum();
    auto five = net(x).sum(), six = net(x).sum();
    (one + two + three + four + five + six).backward();
    one = shrink(one, {});
    a.push_back(one);
    CUT(two);
    b.push_back(two);
    if (verbose)
      three = three.detach();
    else
      three = tracker::cut<float>(three);
    c.push_back(three);
    Tensor copy = shrink(four, {});
    d.push_back(copy);
    for (auto &hook : tracker::hooks()) {
      five = hook(five);
    }
    e.push_back(five);
    SILENT(six);
#ifdef __NEVER_DEFINED__
    tracker::cut(six);
#endif
    TRACE(INFO) << i << six.item<float>();
    f.push_back(six); // BUG: retained-graph
  }
}

void throughLambda(Linear net, Tensor x) {
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  auto clear = [&] { tracker::Registry::clear(1, optimizer); };
  for (int i = 0; i < 100; ++i) {
    clear();
    net(x).sum().backward();
    optimizer.step();
  }
}

void inClosure(Tensor x) {
  torch::optim::LBFGS solver({x});
  std::vector<Tensor> seen;
  auto closure = [&] {
    solver.zero_grad();
    auto loss = x.square().sum();
    loss.backward();
    tracker::count(1);
    seen.push_back(loss); // BUG: retained-graph
    return loss;
  };
  for (int i = 0; i < 100; ++i)
    solver.step(closure);
}

Tensor ownedByCallback() {
  std::vector<float> v(4);
  auto t = torch::from_blob(v.data(), {4});
  tracker::run(1, [&] { t = t.clone(); });
  return t;
}

// clang-tidy takes this for `at::tan`, which would keep the graph.
void similarName(Linear net, Tensor x) {
  std::vector<Tensor> kept;
  for (int i = 0; i < 100; ++i) {
    auto loss = net(x).sum();
    loss.backward();
    Tensor value = att::tan(loss);
    kept.push_back(value);
  }
}

// An assignment is no use of the old value.
float overwritten() {
  float *p = torch::ones({4}).data_ptr<float>();
  p = tracker::buffer();
  return p[0];
}

// A return that is dropped still ends its path.
Tensor leaves(bool early) {
  std::vector<float> v(4);
  Tensor t = torch::zeros({4});
  if (early) {
    t = torch::from_blob(v.data(), {4});
    return tracker::copy(1);
  }
  return t;
}

int unknownObject(Tensor x) {
  Linear net(4, 4);
  net->eval();
  tracker::InferenceScope scope;
  return net(x).argmax().item<int>();
}
int unknownMacro(Tensor x) {
  Linear net(4, 4);
  net->eval();
  NO_GRADIENTS;
  return net(x).argmax().item<int>();
}
int unknownObjectThatIsUsed(Tensor x) {
  Linear net(4, 4);
  net->eval();
  tracker::Scope scope;
  scope.enter();
  return net(x).argmax().item<int>();
}
int unknownMacroInSmallLetters(Tensor x) {
  Linear net(4, 4);
  net->eval();
  without_gradients();
  return net(x).argmax().item<int>();
}
int unknownMacroWithCondition(Tensor x, bool learn) {
  Linear net(4, 4);
  net->eval();
  gradients_if(learn);
  return net(x).argmax().item<int>();
}
int unknownCallsWithData(Tensor x, int step) {
  Linear net(4, 4);
  net->eval();
  show(x);
  LOG_STEP("step", step);
  return net(x).argmax().item<int>(); // BUG: missing-no-grad
}
int unknownValues(Tensor x) {
  Linear net(4, 4);
  net->eval();
  auto offset = tracker::offset();
  auto summary = tracker::describe(x);
  summary.write();
  const int best = net(x).argmax().item<int>(); // BUG: missing-no-grad
  return offset + best;
}
void timedTraining(Linear net, Tensor x) {
  PROFILE("train");
  std::vector<Tensor> losses;
  for (int i = 0; i < 100; ++i) {
    auto loss = net(x).sum();
    loss.backward();
    losses.push_back(loss); // BUG: retained-graph
  }
}

struct Registered : torch::nn::Module {
  Linear head{nullptr};
  Registered() {
    head = Linear(2, 2);
    tracker::Layers::add("head", head);
  }
  Tensor forward(Tensor x) { return head(x); }
};

template <class Real> struct Potential : HostPlugin {
  virtual void evaluate(int n);
  std::vector<double> xyz;
  Tensor positions;
};
template <class Real> void Potential<Real>::evaluate(int n) {
  positions = torch::from_blob(xyz.data(), {n, 3}, torch::kFloat32).clone(); // BUG: blob-type-mismatch
  HostList *neighbours = host_list;
  neighbours->rebuild();
}
template struct Potential<float>;

template <class Real> struct Scaled {
  Scaled();
  Tensor scale = torch::ones({1});
};
template <class Real> Scaled<Real>::Scaled() {}
template struct Scaled<float>;
