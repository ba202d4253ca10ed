// An image classifier sums its batch losses and hit counts for the epoch report.
#include <torch/torch.h>
#include <iostream>

struct Digits : torch::data::Dataset<Digits> {
  torch::data::Example<> get(size_t i) override {
    return {torch::rand({1, 28, 28}), torch::tensor(static_cast<int64_t>(i % 10))};
  }
  torch::optional<size_t> size() const override { return 6000; }
};

struct ConvNetImpl : torch::nn::Module {
  ConvNetImpl() {
    conv = register_module("conv", torch::nn::Conv2d(1, 8, 5));
    fc = register_module("fc", torch::nn::Linear(8 * 12 * 12, 10));
  }
  torch::Tensor forward(torch::Tensor x) {
    x = torch::relu(torch::max_pool2d(conv->forward(x), 2));
    return torch::log_softmax(fc->forward(x.flatten(1)), 1);
  }
  torch::nn::Conv2d conv{nullptr};
  torch::nn::Linear fc{nullptr};
};
TORCH_MODULE(ConvNet);

int main() {
  ConvNet model;
  torch::optim::SGD sgd(model->parameters(), torch::optim::SGDOptions(0.01).momentum(0.5));
  auto loader = torch::data::make_data_loader(Digits().map(torch::data::transforms::Stack<>()), 64);
  for (int epoch = 1; epoch <= 5; ++epoch) {
    torch::Tensor total = torch::zeros({});
    torch::Tensor hits = torch::zeros({}, torch::kLong);
    double plain_total = 0;
    for (auto& batch : *loader) {
      sgd.zero_grad();
      auto output = model->forward(batch.data);
      auto loss = torch::nll_loss(output, batch.target);
      loss.backward();
      sgd.step();
      total += loss; // BUG: retained-graph
      hits += output.argmax(1).eq(batch.target).sum();
      plain_total += loss.item<double>();
    }
    std::cout << total.item<float>() << ' ' << plain_total << ' ' << hits.item<int64_t>() << '\n';
  }
}
