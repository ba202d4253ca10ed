// Moves depth maps between a camera driver and a network on the GPU.
#include <torch/torch.h>
#include <cstring>
#include <fstream>
#include <vector>

void launch_bilateral_filter(float* device_pixels, int64_t count);

class DepthStage {
 public:
  DepthStage() : device_(torch::kCUDA, 0), depth_(torch::zeros({480, 640}, torch::device(device_))) {}

  void ingest(std::vector<float>& frame) {
    auto wrapped = torch::from_blob(frame.data(), {480, 640}, torch::TensorOptions().device(device_)); // BUG: host-access-to-device
    depth_.copy_(wrapped);
  }

  void ingest_staged(std::vector<float>& frame) {
    depth_.copy_(torch::from_blob(frame.data(), {480, 640}).to(device_));
  }

  void filter() { launch_bilateral_filter(depth_.data_ptr<float>(), depth_.numel()); }

  void read_back(float* out) const {
    auto metres = (depth_ * 0.001).contiguous();
    std::memcpy(out, metres.data_ptr<float>(), metres.nbytes()); // BUG: host-access-to-device
  }

  void read_back_staged(float* out) const {
    auto staging = torch::empty({480, 640}, torch::TensorOptions().pinned_memory(true));
    staging.copy_(depth_);
    std::memcpy(out, staging.data_ptr<float>(), staging.nbytes());
  }

  float centre() const {
    return depth_.data_ptr<float>()[240 * 640 + 320]; // BUG: host-access-to-device
  }

  float centre_item() const { return depth_[240][320].item<float>(); }

  void dump(std::ofstream& out) const {
    auto rows = row_means();
    out.write(static_cast<const char*>(rows.data_ptr()), rows.nbytes()); // BUG: host-access-to-device
  }

  void dump_copy(std::ofstream& out) const {
    auto rows = row_means().to(torch::kCPU);
    out.write(static_cast<const char*>(rows.data_ptr()), rows.nbytes());
  }

  bool aligned() const { return reinterpret_cast<uintptr_t>(depth_.data_ptr()) % 16 == 0; }

 private:
  torch::Tensor row_means() const { return depth_.mean(1); }
  torch::Device device_;
  torch::Tensor depth_;
};
