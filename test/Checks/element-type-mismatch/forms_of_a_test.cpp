#include <torch/torch.h>

float byOptions(const torch::Tensor &x) {
  TORCH_CHECK(x.options().dtype() == at::kLong);
  return *x.data_ptr<float>(); // BUG: element-type-mismatch
}

float eitherHalf(const torch::Tensor &x) {
  TORCH_CHECK(x.scalar_type() == at::kHalf || x.scalar_type() == at::kBFloat16);
  return *x.data_ptr<float>(); // BUG: element-type-mismatch
}

float halfOrFloat(const torch::Tensor &x) {
  TORCH_CHECK(x.scalar_type() == at::kHalf || x.scalar_type() == at::kFloat);
  return *x.data_ptr<float>();
}

float byCategory(const torch::Tensor &x) {
  if (x.is_floating_point())
    return *x.data_ptr<float>();
  return *x.data_ptr<double>(); // BUG: element-type-mismatch
}

double byCase(const torch::Tensor &x) {
  switch (x.scalar_type()) {
  case at::kFloat:
    return *x.data_ptr<float>();
  case at::kDouble:
    return *x.data_ptr<float>(); // BUG: element-type-mismatch
  default:
    return *x.data_ptr<int>();
  }
}

float oldSpelling(const torch::Tensor &x) {
  TORCH_CHECK(x.type().is_cuda() && x.type().scalarType() == at::kDouble);
  return x.accessor<float, 1>()[0]; // BUG: element-type-mismatch host-access-to-device
}

double byOtherQuestions() {
  const auto x = torch::ones({2});
  if (x.element_size() == 8)
    return *x.data_ptr<double>();
  if (c10::isIntegralType(x.scalar_type(), true))
    return *x.data_ptr<int>();
  return *x.data_ptr<float>();
}
