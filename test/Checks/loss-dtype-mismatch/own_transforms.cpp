// The dtype of a batch is whatever the user's transforms make it.
#include <torch/torch.h>

namespace data = torch::data;

struct Widen : data::transforms::TensorTransform<> {
  torch::Tensor operator()(torch::Tensor image) override { return image.to(torch::kFloat64); }
};

struct Narrow : data::transforms::Transform<data::Example<>, data::Example<>> {
  data::Example<> apply(data::Example<> one) override { return {one.data.to(torch::kFloat32), one.target}; }
};

void widened(const std::string &root) {
  auto loader = data::make_data_loader(data::datasets::MNIST(root).map(Widen()).map(data::transforms::Stack<>()), 8);
  for (auto &batch : *loader)
    torch::huber_loss(torch::rand({8, 1, 28, 28}, torch::requires_grad()), batch.data) // BUG: loss-dtype-mismatch
        .backward();
}

void narrowed_again(const std::string &root) {
  auto loader = data::make_data_loader(
      data::datasets::MNIST(root).map(Widen()).map(Narrow()).map(data::transforms::Stack<>()), 8);
  for (auto &batch : *loader)
    torch::huber_loss(torch::rand({8, 1, 28, 28}, torch::requires_grad()), batch.data).backward();
}
