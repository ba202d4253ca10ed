// Observers receive each loss through a virtual call.
#include <torch/torch.h>
#include <memory>
#include <vector>

struct Observer {
  virtual ~Observer() = default;
  virtual void on_step(int step, const torch::Tensor& loss) = 0;
};

struct CurveObserver final : Observer {
  void on_step(int, const torch::Tensor& loss) override {
    points.push_back(loss);
  }
  std::vector<torch::Tensor> points;
};

struct NumberObserver final : Observer {
  void on_step(int, const torch::Tensor& loss) override { points.push_back(loss.item<double>()); }
  std::vector<double> points;
};

struct LastObserver final : Observer {
  void on_step(int, const torch::Tensor& loss) override { last = loss; }
  torch::Tensor last;
};

int main() {
  std::unique_ptr<Observer> curve = std::make_unique<CurveObserver>();
  std::unique_ptr<Observer> numbers = std::make_unique<NumberObserver>();
  std::unique_ptr<Observer> last = std::make_unique<LastObserver>();
  torch::nn::Bilinear model(10, 10, 1);
  torch::optim::SGD sgd(model->parameters(), 0.01);
  for (int step = 0; step < 4000; ++step) {
    sgd.zero_grad();
    auto loss = model(torch::randn({8, 10}), torch::randn({8, 10})).square().mean();
    loss.backward();
    sgd.step();
    curve->on_step(step, loss); // BUG: retained-graph
    numbers->on_step(step, loss);
    last->on_step(step, loss);
  }
}
