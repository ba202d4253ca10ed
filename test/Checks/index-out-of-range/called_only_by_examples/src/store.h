#pragma once
#include <torch/torch.h>

class Store {
public:
  void remember(int64_t rows);
  torch::Tensor shifted(const torch::Tensor &x, torch::Device device);

private:
  std::vector<torch::Tensor> kept;
};

torch::Tensor column(const torch::Tensor &boxes, bool last);
