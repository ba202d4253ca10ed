// A denoiser on the GPU that exchanges blocks with a sound card callback.
#include <torch/torch.h>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

extern "C" int cudaMemcpy(void* dst, const void* src, size_t bytes, int kind);

class Denoiser {
 public:
  Denoiser() { net_->to(torch::kCUDA); }

  void process(float* in, float* out) {
    torch::NoGradGuard no_grad;
    auto clean = net_(torch::from_blob(in, {256}).to(torch::kCUDA));
    const float* p = clean.data_ptr<float>(); // BUG: host-access-to-device
    for (int i = 0; i < 256; ++i) out[i] = p[i];
  }

  void process_with_runtime_copy(float* in, float* out) {
    torch::NoGradGuard no_grad;
    auto clean = net_(torch::from_blob(in, {256}).to(torch::kCUDA));
    cudaMemcpy(out, clean.data_ptr<float>(), 256 * sizeof(float), 2);
  }

  void process_into_wrapper(float* in, float* out) {
    torch::NoGradGuard no_grad;
    torch::from_blob(out, {256}).copy_(net_(torch::from_blob(in, {256}).cuda()));
  }

  float bias_sum() const {
    auto bias = net_->bias.detach();
    return std::accumulate(bias.data_ptr<float>(), bias.data_ptr<float>() + 256, 0.f); // BUG: host-access-to-device
  }

  void mute_history() {
    std::memset(history_.data_ptr(), 0, history_.nbytes()); // BUG: host-access-to-device
  }

  torch::Tensor gains() {
    std::array<float, 256> curve{};
    return torch::from_blob(curve.data(), {256}, history_.options()).clone(); // BUG: host-access-to-device
  }

  torch::Tensor ramp() const {
    auto host = torch::empty_like(history_, history_.options().device(torch::kCPU));
    auto write = host.accessor<float, 1>();
    for (int i = 0; i < 256; ++i) write[i] = i / 256.f;
    return host.to(history_.device());
  }

  float newest() const {
    auto copy = history_.to("cpu");
    return copy.data_ptr<float>()[255];
  }

 private:
  torch::nn::Linear net_{256, 256};
  torch::Tensor history_ = torch::zeros({256}, torch::Device("cuda:0"));
};
