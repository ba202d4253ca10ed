// Audio chunks are framed, wrapped as tensors and handed to a scripted keyword spotter.
#include <torch/torch.h>
#include <torch/script.h>
#include <deque>
#include <memory>
#include <vector>

static torch::Tensor as_row(std::vector<float>& samples) {
  return torch::from_blob(samples.data(), {1, static_cast<int64_t>(samples.size())});
}

static std::vector<float> pre_emphasis(const std::vector<float>& pcm) {
  std::vector<float> out(pcm.size());
  for (size_t i = 1; i < pcm.size(); ++i) out[i] = pcm[i] - 0.97f * pcm[i - 1];
  return out;
}

class Spotter {
 public:
  explicit Spotter(torch::jit::Module model) : model_(std::move(model)), window_(400, 1.f) {}

  void enqueue(const std::vector<float>& pcm) {
    auto filtered = pre_emphasis(pcm);
    auto row = as_row(filtered);
    pending_.push_back(row.unsqueeze(0)); // BUG: dangling-blob
  }

  void enqueue_scaled(const std::vector<float>& pcm, float gain) {
    auto filtered = pre_emphasis(pcm);
    auto row = as_row(filtered) * gain;
    pending_.push_back(row.unsqueeze(0));
  }

  void set_noise_floor(float level) {
    auto bins = std::make_unique<float[]>(257);
    for (int i = 0; i < 257; ++i) bins[i] = level;
    floor_ = torch::from_blob(bins.get(), {257}).detach(); // BUG: dangling-blob
  }

  torch::Tensor window() { return as_row(window_); }

  torch::Tensor run(const std::vector<float>& pcm, bool with_speaker) {
    torch::NoGradGuard no_grad;
    auto filtered = pre_emphasis(pcm);
    std::vector<torch::jit::IValue> inputs;
    inputs.emplace_back(as_row(filtered));
    if (with_speaker) {
      int64_t speaker[1] = {speaker_};
      inputs.emplace_back(torch::from_blob(speaker, {1}, torch::kLong)); // BUG: dangling-blob
    }
    return model_.forward(inputs).toTensor().softmax(-1);
  }

  float padded_energy(std::vector<float> pcm) {
    auto signal = as_row(pcm);
    pcm.resize(pcm.capacity() + 512, 0.f);
    return signal.square().sum().item<float>(); // BUG: dangling-blob
  }

  float padded_energy_rewrapped(std::vector<float> pcm) {
    auto signal = as_row(pcm);
    const float before = signal.abs().max().item<float>();
    pcm.resize(pcm.capacity() + 512, 0.f);
    signal = as_row(pcm);
    return signal.square().sum().item<float>() / before;
  }

  torch::Tensor delta_kernel() const {
    static float taps[5] = {-2.f, -1.f, 0.f, 1.f, 2.f};
    return torch::from_blob(taps, {1, 1, 5});
  }

 private:
  torch::jit::Module model_;
  std::vector<float> window_;
  std::deque<torch::Tensor> pending_;
  torch::Tensor floor_;
  int64_t speaker_ = 0;
};
