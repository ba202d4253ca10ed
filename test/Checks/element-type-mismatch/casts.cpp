// A tensor of bytes is often a workspace for other types.
#include <torch/torch.h>

float from_a_workspace() { return static_cast<float*>(torch::zeros({16}, torch::kByte).data_ptr())[1]; }

double from_floats() {
  auto t = torch::zeros({16});
  return static_cast<double*>(t.data_ptr())[1]; // BUG: element-type-mismatch
}

void as_bytes(std::ostream& out) {
  auto t = torch::zeros({16});
  out.write(reinterpret_cast<const char*>(t.data_ptr<float>()), t.nbytes());
}
