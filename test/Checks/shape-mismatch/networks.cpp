#include <torch/torch.h>
namespace nn = torch::nn;
using torch::Tensor;

struct Mlp : nn::Module {
  nn::Linear in = register_module("in", nn::Linear(8, 64));
  nn::Linear mid = register_module("mid", nn::Linear(64, 64));
  nn::Linear out = register_module("out", nn::Linear(32, 2));
  Tensor forward(Tensor x) {
    x = torch::relu(in(x));
    return out(x + mid(x)); // BUG: shape-mismatch
  }
};

struct Block : nn::Module {
  nn::Conv2d first = register_module("first", nn::Conv2d(3, 16, 3));
  nn::BatchNorm2d norm = register_module("norm", nn::BatchNorm2d(16));
  nn::Conv2d second = register_module("second", nn::Conv2d(32, 32, 3));
  Tensor forward(Tensor x) {
    return second(torch::max_pool2d(norm(first(x)).relu(), 2)); // BUG: shape-mismatch
  }
};

static nn::Sequential digits(int64_t features) {
  return nn::Sequential(nn::Conv2d(nn::Conv2dOptions(1, 8, 5).padding(2)), nn::ReLU(), nn::MaxPool2d(2),
                        nn::Conv2d(nn::Conv2dOptions(8, 16, 3).stride(2)), nn::Flatten(), nn::Linear(features, 10));
}
Tensor fits(int64_t batch) { return digits(16 * 6 * 6)->forward(torch::rand({batch, 1, 28, 28})); }
Tensor tooWide(int64_t batch) {
  return digits(16 * 7 * 7)->forward(torch::rand({batch, 1, 28, 28})); // BUG: shape-mismatch
}
Tensor channelsLast() {
  return nn::Conv2d(3, 8, 3)(torch::rand({1, 32, 32, 3})); // BUG: shape-mismatch
}
Tensor noBatch() {
  return nn::BatchNorm2d(8)(nn::Conv2d(3, 8, 3)(torch::rand({3, 32, 32}))); // BUG: shape-mismatch
}

Tensor bothDirections(Tensor x) {
  nn::LSTM lstm(nn::LSTMOptions(4, 16).bidirectional(true));
  auto states = std::get<0>(lstm(x));
  return nn::Linear(32, 1)(states) + nn::Linear(16, 1)(states); // BUG: shape-mismatch
}

Tensor batchIsLost() {
  auto scores = nn::Linear(320, 10)(torch::rand({64, 20, 5, 5}).view({-1, 320}));
  return torch::cross_entropy_loss(scores, torch::zeros({64}, torch::kLong)); // BUG: shape-mismatch
}

// A checkpoint, or the program, can give a layer weights of other sizes.
Tensor restored() {
  nn::Linear loaded(1, 1), replaced(1, 1);
  torch::load(loaded, "weights.pt");
  replaced->weight.set_data(torch::rand({1, 8}));
  return loaded(torch::rand({2, 8})) + replaced(torch::rand({2, 8}));
}

struct Tower : nn::Module {
  std::vector<nn::Linear> layers;
  Tower() {
    for (int64_t width = 64, i = 0; i < 4; ++i, width /= 2)
      layers.push_back(register_module(std::to_string(i), nn::Linear(width, width / 2)));
  }
  Tensor forward(Tensor x) {
    for (auto &layer : layers)
      x = layer(x);
    return x.matmul(torch::rand({4, 4}));
  }
};

struct Filter {
  Tensor taps = torch::zeros({1, 1});
  Tensor apply() const { return torch::rand({2, 8}).matmul(taps); }
};
