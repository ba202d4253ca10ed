// Only a loader's last batch can be short.
#include <torch/torch.h>
namespace data = torch::data;

struct Points : data::Dataset<Points> {
  data::Example<> get(size_t) override { return {torch::rand({4}), torch::zeros({1}, torch::kLong)}; }
  torch::optional<size_t> size() const override { return 101; }
};

void keepsIt(torch::nn::Linear net) {
  auto loader = data::make_data_loader(Points().map(data::transforms::Stack<>()), 4);
  for (auto &batch : *loader)
    torch::cross_entropy_loss(net(batch.data), batch.target.squeeze()).backward(); // BUG: fragile-squeeze
}

void dropsIt(torch::nn::Linear net) {
  auto loader = data::make_data_loader(Points().map(data::transforms::Stack<>()), data::DataLoaderOptions(4).drop_last(true));
  for (auto &batch : *loader)
    torch::cross_entropy_loss(net(batch.data), batch.target.squeeze()).backward();
}
