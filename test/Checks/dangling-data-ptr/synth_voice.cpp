// A wavetable voice that renders from tensors through cached pointers.
#include <torch/torch.h>
#include <torch/script.h>
#include <numeric>
#include <vector>

static float* samples_of(const torch::Tensor& t) { return t.data_ptr<float>(); }

class Voice {
 public:
  void load_table(int64_t size) {
    table_ = torch::linspace(0, 6.2831853, size).sin();
    cursor_ = table_.data_ptr<float>();
  }

  void load_envelope(int64_t size) {
    envelope_ = torch::linspace(1, 0, size).square().data_ptr<float>(); // BUG: dangling-data-ptr
  }

  float sample(int64_t i) const { return cursor_[i] * envelope_[i]; }

 private:
  torch::Tensor table_;
  const float* cursor_ = nullptr;
  const float* envelope_ = nullptr;
};

void render_noise(int64_t frames, const float** out) {
  torch::Tensor noise = torch::randn({frames});
  torch::Tensor audible = noise.slice(0, 16);
  *out = audible.data_ptr<float>(); // BUG: dangling-data-ptr
}

const float* silence() {
  static const torch::Tensor zeros = torch::zeros({4096});
  return zeros.data_ptr<float>();
}

float vocoder_mean(torch::jit::Module& vocoder, const torch::Tensor& mel, int64_t frames) {
  torch::NoGradGuard no_grad;
  auto* pcm = vocoder.forward({mel}).toTensor().tanh().cpu().data_ptr<float>(); // BUG: dangling-data-ptr
  return std::accumulate(pcm, pcm + frames, 0.f) / frames;
}

float vocoder_mean_held(torch::jit::Module& vocoder, const torch::Tensor& mel, int64_t frames) {
  torch::NoGradGuard no_grad;
  const c10::IValue result = vocoder.forward({mel});
  auto* pcm = result.toTensor().data_ptr<float>();
  return std::accumulate(pcm, pcm + frames, 0.f) / frames;
}

torch::Tensor empty_overlap_buffer(const torch::Tensor& block) {
  c10::IntArrayRef shape = torch::cat({block, block}, -1).sizes(); // BUG: dangling-data-ptr
  return torch::zeros(shape);
}

torch::Tensor empty_overlap_buffer_inline(const torch::Tensor& block) {
  return torch::zeros(torch::cat({block, block}, -1).sizes());
}

float first_of_tail(int64_t frames) {
  torch::Tensor tail;
  const float* p = nullptr;
  {
    auto whole = torch::rand({frames + 8});
    tail = whole.slice(0, 8);
    p = samples_of(whole);
  }
  return p[8] + tail.numel();
}
