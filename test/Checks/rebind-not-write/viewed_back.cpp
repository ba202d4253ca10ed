// Other sizes for the variable itself lose no write.
#include <torch/torch.h>

void fill(at::Tensor out, const at::Tensor &source, int64_t rows, int64_t columns) {
  out = out.view({rows * columns});
  out.copy_(source);
  out = out.view({rows, columns}).unsqueeze(0);
}

void fill_from_another(at::Tensor out, const at::Tensor &source, int64_t rows, int64_t columns) {
  out = source.view({rows, columns}); // BUG: rebind-not-write
}

void onlyPacked(torch::Tensor x) {
  auto column = x.select(1, 4);
  column = column.contiguous();
}
