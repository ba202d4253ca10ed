// Splits interleaved stereo audio and spectra into plain buffers for a sound device.
#include <torch/torch.h>
#include <algorithm>
#include <vector>

constexpr int64_t kFrames = 1024;

static torch::Tensor next_block() { return torch::randn({kFrames, 2}); }

std::vector<float> left_channel() {
  auto channels = next_block().unbind(1);
  std::vector<float> out(kFrames);
  std::copy_n(channels[0].data_ptr<float>(), kFrames, out.begin()); // BUG: noncontiguous-data-ptr
  return out;
}

std::vector<float> first_half() {
  auto halves = next_block().chunk(2, 0);
  std::vector<float> out(kFrames);
  std::copy_n(halves[0].data_ptr<float>(), kFrames, out.begin());
  return out;
}

void planar(std::vector<float>& out) {
  auto block = next_block();
  block.transpose_(0, 1);
  const float* src = block.const_data_ptr<float>(); // BUG: noncontiguous-data-ptr
  for (int64_t c = 0; c < 2; ++c)
    for (int64_t i = 0; i < kFrames; ++i) out.push_back(src[c * kFrames + i]);
}

void planar_by_strides(std::vector<float>& out) {
  auto block = next_block().t();
  const float* src = block.const_data_ptr<float>();
  const int64_t channel_step = block.stride(0), frame_step = block.stride(1);
  for (int64_t c = 0; c < 2; ++c)
    for (int64_t i = 0; i < kFrames; ++i) out.push_back(src[c * channel_step + i * frame_step]);
}

void planar_flattened(std::vector<float>& out) {
  auto block = next_block().t().reshape({-1});
  out.assign(block.data_ptr<float>(), block.data_ptr<float>() + 2 * kFrames);
}

void planar_checked(std::vector<float>& out) {
  auto block = next_block().t();
  if (!block.is_contiguous()) block = block.contiguous();
  const float* src = block.data_ptr<float>();
  out.assign(src, src + block.numel());
}

torch::Tensor with_click_on_right(const std::vector<float>& click) {
  auto block = next_block();
  auto right = block.narrow(1, 1, 1).squeeze(1);
  float* dst = right.data_ptr<float>(); // BUG: noncontiguous-data-ptr
  for (int64_t i = 0; i < kFrames; ++i) dst[i] += click[i];
  return block;
}

std::vector<float> channel_powers() {
  auto block = next_block();
  auto covariance = block.t().mm(block);
  auto power = covariance.diagonal();
  const float* p = power.data_ptr<float>(); // BUG: noncontiguous-data-ptr
  return std::vector<float>(p, p + power.size(0));
}

float right_peak() {
  auto right = next_block().select(1, 1);
  auto read = right.accessor<float, 1>();
  float peak = 0;
  for (int64_t i = 0; i < kFrames; ++i) peak = std::max(peak, read[i]);
  return peak;
}

// REQUIRES: torch-2
