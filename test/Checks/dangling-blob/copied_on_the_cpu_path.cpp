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

Tensor copied_on_the_wrong_path(torch::Device device) {
  std::vector<float> values(8, 1.f);
  Tensor t = torch::from_blob(values.data(), {8}).to(device);
  if (!device.is_cpu())
    t = t.clone();
  return t; // BUG: dangling-blob
}
