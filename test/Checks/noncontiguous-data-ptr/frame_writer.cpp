// Writes a generator's planar frames to image files and previews.
#include <torch/torch.h>
#include <cstring>
#include <fstream>
#include <numeric>
#include <vector>

using torch::indexing::Slice;

static torch::Tensor interleaved(const torch::Tensor& chw) { return chw.permute({1, 2, 0}); }

class Canvas {
 public:
  Canvas() : frame_(torch::rand({3, 240, 320})) {}

  void write_ppm(std::ofstream& out) const {
    auto bytes = interleaved(frame_).mul(255).clamp(0, 255).to(torch::kByte);
    out.write(reinterpret_cast<const char*>(bytes.data_ptr<uint8_t>()), bytes.numel()); // BUG: noncontiguous-data-ptr
  }

  void write_ppm_packed(std::ofstream& out) const {
    auto bytes = interleaved(frame_).contiguous().mul(255).to(torch::kByte);
    out.write(reinterpret_cast<const char*>(bytes.data_ptr<uint8_t>()), bytes.numel());
  }

  void copy_left_half(float* dst) const {
    auto half = frame_.index({Slice(), Slice(), Slice(0, 160)}).cpu();
    std::memcpy(dst, half.data_ptr(), half.nbytes()); // BUG: noncontiguous-data-ptr
  }

  void copy_two_planes(float* dst) const {
    auto planes = frame_.index({Slice(0, 2)});
    std::memcpy(dst, planes.data_ptr(), planes.nbytes());
  }

  void copy_left_half_brightened(float* dst) const {
    auto half = frame_.index({Slice(), Slice(), Slice(0, 160)}) * 1.2;
    std::memcpy(dst, half.data_ptr(), half.nbytes());
  }

  std::vector<float> grey_as_colour() const {
    auto grey = frame_.mean(0, true).expand({3, 240, 320});
    const float* p = grey.data_ptr<float>(); // BUG: noncontiguous-data-ptr
    return {p, p + 3 * 240 * 320};
  }

  std::vector<float> grey_as_colour_repeated() const {
    auto grey = frame_.mean(0, true).repeat({3, 1, 1});
    const float* p = grey.data_ptr<float>();
    return {p, p + 3 * 240 * 320};
  }

  void make_preview() { preview_ = frame_[1].slice(0, 0, 240, 4).slice(1, 0, 320, 4); }

  float preview_brightness() {
    make_preview();
    const float* p = preview_.data_ptr<float>(); // BUG: noncontiguous-data-ptr
    return std::accumulate(p, p + 60 * 80, 0.f) / (60 * 80);
  }

  float corner() const {
    auto hwc = interleaved(frame_);
    return *hwc.data_ptr<float>();
  }

 private:
  torch::Tensor frame_, preview_;
};
