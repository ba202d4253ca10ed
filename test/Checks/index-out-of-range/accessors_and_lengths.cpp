// Indices of accessors, and lengths that the program learns in other ways.
#include <torch/torch.h>
using torch::Tensor;

float past_the_row(int64_t rows, int64_t cols) {
  Tensor grid = torch::zeros({rows, cols});
  auto cells = grid.accessor<float, 2>();
  return cells[0][cols]; // BUG: index-out-of-range
}

float last_of_the_row(int64_t rows, int64_t cols) {
  Tensor grid = torch::zeros({rows, cols});
  auto cells = grid.accessor<float, 2>();
  return cells[rows - 1][cols - 1];
}

const float *end_of_the_line(Tensor &line, int64_t n) {
  line = torch::zeros({n});
  auto cells = line.accessor<float, 1>();
  return &cells[n];
}

Tensor past_a_vectors_length(const std::vector<float> &values) {
  Tensor out = torch::zeros({static_cast<int64_t>(values.size())});
  return out[values.size()]; // BUG: index-out-of-range
}

float after_the_vector_shrank(std::vector<float> &values) {
  Tensor out = torch::zeros({static_cast<int64_t>(values.size())});
  values.pop_back();
  return out[values.size()].item<float>();
}

Tensor past_the_count(Tensor line) {
  TORCH_CHECK(line.dim() == 1);
  return line[line.numel()]; // BUG: index-out-of-range
}

Tensor past_an_equal_shape(Tensor a, Tensor b) {
  TORCH_CHECK(a.sizes() == b.sizes());
  return b[a.size(0)]; // BUG: index-out-of-range
}

class Boxes {
public:
  explicit Boxes(Tensor corners) : corners_(std::move(corners)) {
    TORCH_CHECK(corners_.dim() == 2 && corners_.size(1) == 4);
  }
  Tensor bottoms() const { return corners_.select(1, 3); }
  Tensor scores() const { return corners_.select(1, 4); } // BUG: index-out-of-range

private:
  Tensor corners_;
};
