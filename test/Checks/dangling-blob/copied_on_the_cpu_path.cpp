// to(device) copies on an accelerator, and the program copies on the CPU.
#include <torch/torch.h>
using torch::Tensor;

Tensor copied_either_way(torch::Device device) {
  std::vector<float> values(8, 1.f);
  Tensor t = torch::from_blob(values.data(), {8}).to(device);
  if (device.is_cpu())
    t = t.clone();
  return t;
}

Tensor copied_by_a_flag(std::vector<float> values, bool gpu) {
  Tensor t = torch::from_blob(values.data(), {8}).to(torch::Device(gpu ? torch::kCUDA : torch::kCPU));
  return gpu ? t : t.clone();
}

Tensor copied_if_still_shared(std::vector<float> values, torch::Device device) {
  Tensor t = torch::from_blob(values.data(), {8}).to(device);
  if (t.data_ptr() != values.data())
    return t;
  return t.clone();
}

Tensor copied_for_another_use(torch::Device device, Tensor &backup) {
  std::vector<float> values(8, 1.f);
  Tensor t = torch::from_blob(values.data(), {8}).to(device);
  backup = t.clone();
  return t; // BUG: dangling-blob
}
