#include "store.h"

void Store::remember(int64_t rows) {
  kept.push_back(torch::rand({rows, rows})[0]); // BUG: retained-view
}

torch::Tensor Store::shifted(const torch::Tensor &x, torch::Device device) {
  return x.to(device) + torch::ones({8}); // BUG: device-mismatch
}

torch::Tensor column(const torch::Tensor &boxes, bool last) {
  TORCH_CHECK(boxes.dim() == 2 && boxes.size(1) == 4);
  return boxes.select(1, last ? 3 : 0) + (last ? boxes.select(1, 4) : boxes.select(1, 1)); // BUG: index-out-of-range
}
