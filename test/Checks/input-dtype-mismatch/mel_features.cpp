// Filter banks and small networks over audio that is synthesised in double precision.
#include <torch/torch.h>
#include <vector>

namespace nn = torch::nn;
namespace F = torch::nn::functional;

static torch::Tensor tone(double hertz) {
  const auto precise = torch::TensorOptions().dtype(torch::kFloat64);
  return torch::sin(torch::arange(1024, precise) * (hertz * 6.283185307 / 16000));
}

torch::Tensor smoothed(double hertz) {
  auto kernel = torch::ones({1, 1, 5}) / 5.0;
  return F::conv1d(tone(hertz).view({1, 1, -1}), kernel); // BUG: input-dtype-mismatch
}

torch::Tensor smoothed_matching(double hertz) {
  auto wave = tone(hertz).view({1, 1, -1});
  return F::conv1d(wave, torch::ones({1, 1, 5}, wave.options()) / 5.0);
}

torch::Tensor classify_chord(const std::vector<double>& notes) {
  nn::Sequential net(nn::Linear(1024, 64), nn::ReLU(), nn::Linear(64, 12));
  std::vector<torch::Tensor> waves;
  for (double hertz : notes) waves.push_back(tone(hertz));
  return net->forward(torch::stack(waves)); // BUG: input-dtype-mismatch
}

torch::Tensor classify_chord_buffered(const std::vector<double>& notes) {
  nn::Sequential net(nn::Linear(1024, 64), nn::ReLU(), nn::Linear(64, 12));
  auto batch = torch::empty({static_cast<int64_t>(notes.size()), 1024});
  for (size_t i = 0; i < notes.size(); ++i) batch[i] = tone(notes[i]);
  return net->forward(batch);
}

struct PitchImpl : nn::Module {
  PitchImpl() {
    rnn = register_module("rnn", nn::GRU(32, 16));
    bank = register_buffer("bank", torch::rand({32, 32}));
  }
  torch::Tensor track(double hertz) {
    auto frames = tone(hertz).view({32, 1, 32});
    return std::get<0>(rnn(frames)); // BUG: input-dtype-mismatch
  }
  torch::Tensor bands(double hertz) {
    auto frames = tone(hertz).view({32, 32});
    return frames.to(bank.dtype()).mm(bank);
  }
  nn::GRU rnn{nullptr};
  torch::Tensor bank;
};

torch::Tensor project(double hertz) {
  auto basis = torch::randn({8, 1024});
  auto coefficients = [&] { return basis.mv(tone(hertz)); }; // BUG: input-dtype-mismatch
  return coefficients();
}

torch::Tensor rectified(double hertz) {
  nn::Sequential shape(nn::ReLU(), nn::MaxPool1d(4));
  return shape->forward(tone(hertz).view({1, 1, -1}));
}
