#include "boxes.h"

torch::Tensor column(const torch::Tensor &boxes, bool last) {
  TORCH_CHECK(boxes.dim() == 2 && boxes.size(1) == 4);
  if (last)
    return boxes.select(1, 4); // BUG: index-out-of-range
  return boxes.select(1, 0);
}

// The program runs all of this one, and only on the CPU.
torch::Tensor shifted(const torch::Tensor &x, torch::Device device) { return x.to(device) + torch::ones({8}); }
