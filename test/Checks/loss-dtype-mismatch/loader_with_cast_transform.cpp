// One loader converts its double targets in a transform, and the other does not.
#include <torch/torch.h>

namespace data = torch::data;

struct Orbits : data::Dataset<Orbits> {
  data::Example<> get(size_t index) override {
    double period[1] = {365.25 + index};
    return {torch::randn({6}), torch::from_blob(period, {1}, torch::kDouble).clone()};
  }
  torch::optional<size_t> size() const override { return 256; }
};

struct ToSingle : data::transforms::Transform<data::Example<>, data::Example<>> {
  data::Example<> apply(data::Example<> e) override { return {e.data, e.target.to(torch::kFloat)}; }
};

int main() {
  torch::nn::Linear net(6, 1);
  torch::optim::SGD opt(net->parameters(), 1e-6);
  auto update = [&](const torch::Tensor& loss) {
    opt.zero_grad();
    loss.backward();
    opt.step();
  };

  auto raw = data::make_data_loader(Orbits{}.map(data::transforms::Stack<>()), data::DataLoaderOptions(8));
  for (const auto& batch : *raw) {
    update(torch::huber_loss(net(batch.data), batch.target)); // BUG: loss-dtype-mismatch
  }

  auto cast = data::make_data_loader(Orbits{}.map(ToSingle{}).map(data::transforms::Stack<>()), 8);
  for (const auto& batch : *cast) {
    update(torch::huber_loss(net(batch.data), batch.target));
  }
}
