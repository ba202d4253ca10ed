// A monitor keeps a corner of every decoded frame.
#include <torch/torch.h>
#include <deque>
#include <iostream>

using namespace torch::indexing;

static torch::Tensor next_frame() { return torch::rand({3, 1080, 1920}); }

int main() {
  std::deque<torch::Tensor> corners, copies, bytes, levels;
  for (int f = 0; f < 300; ++f) {
    torch::Tensor frame = next_frame();
    corners.push_back(frame.index({Slice(), Slice(0, 16), Slice(0, 16)})); // BUG: retained-view
  }
  for (int f = 0; f < 300; ++f) {
    torch::Tensor frame = next_frame();
    copies.push_back(frame.index({Slice(), Slice(0, 16), Slice(0, 16)}).clone());
  }
  for (int f = 0; f < 300; ++f) {
    torch::Tensor frame = next_frame() * 255;
    auto corner = frame.index({Slice(), Slice(0, 16), Slice(0, 16)});
    bytes.push_back(corner.to(torch::kUInt8));
    levels.push_back(corner.mean());
  }
  std::cout << corners.size() + copies.size() + bytes.size() + levels.size() << '\n';
}
