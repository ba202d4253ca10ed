// Keeping every row wastes nothing, but keeping only the first does.
#include <torch/torch.h>
#include <vector>

int64_t collect(int64_t rows) {
  std::vector<torch::Tensor> all, samples;
  for (int batch = 0; batch < 100; ++batch) {
    auto one = torch::randn({rows, 4096}), other = torch::randn({rows, 4096});
    for (int64_t i = 0; i < rows; ++i) {
      all.push_back(one[i]);
      if (i == 0)
        samples.push_back(other[i]); // BUG: retained-view
    }
  }
  return torch::stack(all).numel() + torch::stack(samples).numel();
}

// The last layer and the reshaping may hand on their input, or a copy that is as large.
int64_t previews(int64_t pixels) {
  torch::NoGradGuard no_grad;
  torch::nn::Sequential generator(torch::nn::Linear(16, pixels), torch::nn::Functional(torch::tanh));
  torch::nn::Linear decoder(16, pixels);
  std::vector<torch::Tensor> some, firsts;
  for (int epoch = 0; epoch < 100; ++epoch) {
    some.push_back(generator->forward(torch::randn({256, 16})).slice(0, 0, 4)); // BUG: retained-view
    firsts.push_back(decoder(torch::randn({256, 16})).view({-1, 28, 28})[0]); // BUG: retained-view
  }
  return torch::stack(some).numel() + torch::stack(firsts).numel();
}

struct Scans : torch::data::Dataset<Scans> {
  torch::data::Example<> get(size_t index) override;
  torch::optional<size_t> size() const override { return 1000; }
};

// A stacked batch is new, even if its examples come from code that is not visible.
int64_t brightest() {
  auto loader = torch::data::make_data_loader(Scans().map(torch::data::transforms::Stack<>()), 200);
  std::vector<torch::Tensor> kept;
  for (auto& batch : *loader)
    kept.push_back(batch.data[batch.target.argmax()]); // BUG: retained-view
  return torch::stack(kept).numel();
}

// Dropping a filter's padding keeps nearly everything. The last sample does not.
torch::Tensor filtered(const torch::Tensor& wave, const torch::Tensor& taps) {
  auto padded = torch::zeros({wave.size(0), wave.size(1) + taps.size(0) - 1});
  return padded.slice(1, taps.size(0) - 1);
}

torch::Tensor latest(const torch::Tensor& wave) {
  auto padded = torch::zeros({wave.size(0), wave.size(1)});
  return padded.slice(1, padded.size(1) - 1); // BUG: retained-view
}

struct StackImpl : torch::nn::SequentialImpl {
  StackImpl() { push_back(torch::nn::Linear(4096, 1)); }
};
TORCH_MODULE(Stack);

// A class that extends a library layer does not keep its input.
int64_t worst() {
  torch::NoGradGuard no_grad;
  Stack net;
  std::vector<torch::Tensor> kept;
  for (int batch = 0; batch < 100; ++batch) {
    auto inputs = torch::randn({256, 4096});
    kept.push_back(inputs[net->forward(inputs).argmin()]); // BUG: retained-view
  }
  return torch::stack(kept).numel();
}
