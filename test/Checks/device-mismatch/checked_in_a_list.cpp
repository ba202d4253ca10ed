#include <torch/torch.h>

torch::Tensor by_value(torch::Tensor x, torch::Tensor y) {
  for (const auto &t : {x, y})
    TORCH_CHECK(t.is_cuda());
  return x + torch::arange(8); // BUG: device-mismatch
}

torch::Tensor by_address(const torch::Tensor &x, const torch::Tensor &y) {
  for (const torch::Tensor *t : {&x, &y})
    TORCH_CHECK(t->is_cuda());
  return y + torch::arange(8); // BUG: device-mismatch
}

float already_contiguous(torch::Tensor x, torch::Tensor y) {
  for (const auto &t : {x, y})
    TORCH_CHECK(t.is_contiguous());
  const float *data = x.contiguous().data_ptr<float>();
  return data[1];
}

torch::Tensor left_early(torch::Tensor x, torch::Tensor y) {
  for (const auto &t : {x, y}) {
    if (t.numel() == 1)
      break;
    TORCH_CHECK(t.is_cuda());
  }
  return y + torch::arange(8);
}

torch::Tensor moved_as_a_tuple(torch::Device device) {
  auto a = torch::rand({3}), b = torch::rand({3});
  std::apply([&](auto &...t) { ((t = t.to(device)), ...); }, std::tie(a, b));
  return a + b + torch::ones({3}, device);
}
