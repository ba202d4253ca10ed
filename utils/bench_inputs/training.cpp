#include <torch/torch.h>

#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

struct ClassifierImpl : torch::nn::Module {
  ClassifierImpl() {
    register_module("features", features);
    register_module("hidden", hidden);
    register_module("dropout", dropout);
    register_module("scores", scores);
  }

  torch::Tensor forward(torch::Tensor x) {
    x = features->forward(x).flatten(1);
    x = dropout(torch::relu(hidden(x)));
    return torch::log_softmax(scores(x), 1);
  }

  torch::nn::Sequential features{
      torch::nn::Conv2d(torch::nn::Conv2dOptions(1, 16, 3).padding(1)),
      torch::nn::BatchNorm2d(16), torch::nn::ReLU(), torch::nn::MaxPool2d(2)};
  torch::nn::Linear hidden{16 * 14 * 14, 64}, scores{64, 10};
  torch::nn::Dropout dropout{0.25};
};
TORCH_MODULE(Classifier);

template <class Loader>
void train(Classifier &model, Loader &batches,
           torch::optim::Optimizer &optimizer, torch::Device device) {
  model->train();
  size_t step = 0;
  for (auto &batch : batches) {
    auto loss = torch::nll_loss(model(batch.data.to(device)),
                                batch.target.to(device));
    optimizer.zero_grad();
    loss.backward();
    torch::nn::utils::clip_grad_norm_(model->parameters(), 1.0);
    optimizer.step();
    if (++step % 100 == 0)
      std::printf("step %zu: %.4f\n", step, loss.template item<float>());
  }
}

template <class Loader>
double accuracy(Classifier &model, Loader &batches, torch::Device device) {
  const torch::NoGradGuard no_grad;
  model->eval();
  int64_t right = 0, all = 0;
  for (const auto &batch : batches) {
    auto guess = model(batch.data.to(device)).argmax(1);
    right += guess.eq(batch.target.to(device)).sum().template item<int64_t>();
    all += guess.size(0);
  }
  return static_cast<double>(right) / static_cast<double>(all);
}

int main(int argc, char **argv) {
  namespace data = torch::data;
  const std::string folder = argc > 1 ? argv[1] : "data";
  const torch::Device device(torch::cuda::is_available() ? torch::kCUDA
                                                         : torch::kCPU);
  const auto images = [&](data::datasets::MNIST::Mode part) {
    return data::datasets::MNIST(folder, part)
        .map(data::transforms::Normalize<>(0.13, 0.31))
        .map(data::transforms::Stack<>());
  };
  auto training =
      data::make_data_loader(images(data::datasets::MNIST::Mode::kTrain), 64);
  auto held_out = data::make_data_loader<data::samplers::SequentialSampler>(
      images(data::datasets::MNIST::Mode::kTest), 512);

  Classifier model;
  model->to(device);
  torch::optim::Adam optimizer(model->parameters(),
                               torch::optim::AdamOptions(1e-3));
  for (int epoch = 0; epoch < 10; ++epoch) {
    train(model, *training, optimizer, device);
    std::cout << epoch << ": " << accuracy(model, *held_out, device) << '\n';
    torch::save(model, "classifier.pt");
  }
}
