// A generic meter is harmless for numbers and keeps graphs for tensors.
#include <torch/torch.h>
#include <iostream>
#include <vector>

template <typename T>
class Meter {
 public:
  void add(const T& value) {
    values_.push_back(value);
  }
  size_t count() const { return values_.size(); }

 private:
  std::vector<T> values_;
};

template <typename T>
struct Latest {
  void set(T v) { value = std::move(v); }
  T value{};
};

template <typename Model>
void fit(Model& model, int steps) {
  torch::optim::SGD opt(model->parameters(), 0.05);
  Meter<torch::Tensor> losses;
  Meter<double> numbers;
  Latest<torch::Tensor> latest;
  for (int s = 0; s < steps; ++s) {
    opt.zero_grad();
    auto loss = model->forward(torch::randn({16, 12})).abs().mean();
    loss.backward();
    opt.step();
    losses.add(loss); // BUG: retained-graph
    numbers.add(loss.template item<double>());
    latest.set(loss);
  }
  std::cout << losses.count() << numbers.count() << latest.value;
}

int main() {
  torch::nn::Linear model(12, 3);
  fit(model, 1000);
}
