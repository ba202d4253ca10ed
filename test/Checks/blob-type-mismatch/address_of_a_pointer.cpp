// The address of a pointer is wrapped in place of the buffer.
#include <torch/torch.h>

torch::Tensor digit(uint8_t *pixels) {
  return torch::from_blob(&pixels, {64}, torch::kByte).clone(); // BUG: blob-type-mismatch
}

torch::Tensor samples(float *values, int64_t count) {
  return torch::from_blob(&values, {count}).clone(); // BUG: blob-type-mismatch
}

torch::Tensor first_element(uint8_t *pixels) { return torch::from_blob(&pixels[0], {64}, torch::kByte).clone(); }

torch::Tensor whole_array() {
  float values[4] = {};
  return torch::from_blob(&values, {4}).clone();
}

torch::Tensor handle(void *object) { return torch::from_blob(&object, {1}, torch::kInt64).clone(); }

torch::Tensor table(int **lists, int count) {
  return torch::from_blob(static_cast<void *>(lists), {count}, torch::kInt64).clone();
}
