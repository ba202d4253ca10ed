#include <torch/torch.h>

void write_by_columns(float *data, int rows, int columns);
void read_by_rows(const float *data, int rows, int columns);

torch::Tensor column_major_output() {
  const torch::Tensor output = torch::empty({3, 2}).t();
  write_by_columns(output.data_ptr<float>(), 2, 3);
  return output;
}

void transposed_after_filling(const torch::Tensor &source) {
  const torch::Tensor buffer = torch::empty({3, 2});
  buffer.copy_(source);
  const torch::Tensor columns = buffer.t();
  read_by_rows(columns.data_ptr<float>(), 2, 3); // BUG: noncontiguous-data-ptr
}
