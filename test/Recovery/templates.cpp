// A template that nothing instantiates is read with all that depends on a parameter unknown.
// RUN: %marks %s %tidy %s -- | FileCheck %s
// RUN: %marks %s %stock %s -- -include-pch %pch %torch_flags
// CHECK: 1 file analysed, 0 partly
#include <torch/torch.h>
using torch::Tensor;

template <class Model> void prepare(Model &model, Tensor x) {
  x.to(torch::kDouble); // BUG: discarded-result
  torch::NoGradGuard(); // BUG: unnamed-guard
  model(x).sum();
}

template <class T> Tensor wrap() {
  std::vector<float> v(3);
  return torch::from_blob(v.data(), {3}); // BUG: dangling-blob
}

template <class T> Tensor wrapAny(std::vector<T> &v) { return torch::from_blob(v.data(), {3}, torch::kFloat32); }

template <class Hook> void train(torch::nn::Linear net, Tensor x, Hook after) {
  torch::optim::SGD optimizer(net->parameters(), 0.1);
  std::vector<Tensor> kept, cut;
  auto clear = [&] { optimizer.zero_grad(); };
  for (int i = 0; i < 100; ++i) {
    clear();
    Tensor loss = net(x).sum(), other = net(x).mean();
    (loss + other).backward();
    optimizer.step();
    after(other);
    cut.push_back(other);
    kept.push_back(loss); // BUG: retained-graph
  }
}

template <class Guard> int predict(Tensor x) {
  torch::nn::Linear net(4, 4);
  net->eval();
  Guard guard;
  return net(x).argmax().item<int>();
}

template <class T> class Cache {
public:
  explicit Cache(int rows) : table(torch::zeros({rows, 4})), value(rows) {}
  void halve() {
    table.mul(0.5); // BUG: discarded-result
  }
  T get() const { return value + table.size(0); }

private:
  Tensor table;
  T value;
};
// This instantiates neither method.
Cache<int> cache(3);

template <class T, class Element> struct Store {
  explicit Store(int size);
};
template <class T> struct Replay : Store<T, Tensor> {
  explicit Replay(int size);
};
template <class T> Replay<T>::Replay(int size) : Store<T, Tensor>(size) {}

const auto widen = [](auto count, Tensor x) {
  x.to(torch::kDouble); // BUG: discarded-result
};
