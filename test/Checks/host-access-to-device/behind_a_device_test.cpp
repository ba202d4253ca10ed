// Past a test that one tensor is on the CPU, so are the others on the chosen device.
#include <torch/torch.h>

static float first_score(const torch::Tensor& boxes, const torch::Tensor& scores) {
  TORCH_CHECK(!boxes.device().is_cuda());
  return scores.data_ptr<float>()[0];
}

float tested(torch::Device device) { return first_score(torch::rand({4, 4}, device), torch::rand({4}, device)); }

float untested(torch::Device device) {
  auto scores = torch::rand({4}, device);
  return scores.data_ptr<float>()[0]; // BUG: host-access-to-device
}

float sameDevice(torch::Tensor x, torch::Tensor y) {
  TORCH_CHECK(x.device() == y.device());
  TORCH_CHECK(y.is_cuda());
  return x.accessor<float, 1>()[0]; // BUG: host-access-to-device
}

float sameAsTheHost(torch::Tensor x, torch::Tensor y) {
  TORCH_CHECK(x.device() == y.device());
  TORCH_CHECK(y.is_cpu());
  return x.accessor<float, 1>()[0];
}
