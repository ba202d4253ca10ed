#include <torch/torch.h>
void copy_pairs(const uint32_t*);
void scale(const double*);

void halves(torch::Tensor x) {
  TORCH_CHECK(x.scalar_type() == torch::kHalf);
  copy_pairs(reinterpret_cast<const uint32_t*>(x.data_ptr()));
  scale(reinterpret_cast<const double*>(x.data_ptr())); // BUG: element-type-mismatch
}
