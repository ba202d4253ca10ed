// An accessor's valid range starts at 0.
#include <torch/torch.h>

float third_column(int64_t rows) {
  torch::Tensor points = torch::zeros({rows, 2});
  auto cells = points.accessor<float, 2>();
  return cells[0][2]; // BUG: index-out-of-range
}
